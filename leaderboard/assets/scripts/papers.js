// The papers' own tables.

function drawPapers() {
  const papers = Map.groupBy(DATA.papers, (table) => table.paper);
  fill(
    "paper-tables",
    [...papers].map(([paper, tables]) =>
      make(
        "div",
        {},
        make("h3", { className: "paper" }, paper),
        note(tables[0].corpus),
        tables.map(paperPanel),
      ),
    ),
  );
}

function paperPanel({ paper, number, subject, note: remark, columns, rows }) {
  const title = `Table ${number}: ${subject}`;
  const table = {
    name: `table-${number}`,
    title: `${paper}, ${title}`,
    caption: `${paper}, ${title}. ${remark}`.trim(),
    columns,
    rows,
  };
  const metrics = new Map(
    columns.filter(({ about }) => about).map((column) => [column.name + column.about, column]),
  );
  return make(
    "div",
    { className: "panel" },
    make(
      "div",
      { className: "toolbar" },
      make("h4", {}, title),
      button({ className: "button last", onclick: () => exportTable(table) }, "Export table"),
    ),
    remark && make("p", { className: "note inset" }, remark),
    plainTable(table),
    make(
      "details",
      { className: "inset" },
      make("summary", {}, "What the columns mean"),
      make(
        "dl",
        { className: "terms" },
        [...metrics.values()].map(({ name, about }) => term(name, about)),
      ),
    ),
  );
}
