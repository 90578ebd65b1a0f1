// What all tables share. A table is its columns, and rows whose cells go by the columns' keys.

function columnTitle({ name, kind, direction, ranked }) {
  return [
    name,
    kind === "score" && direction < 0 && " ↓",
    ranked === false && make("small", {}, " unranked"),
  ];
}

function cellContent({ text, aside, low, high }) {
  const value = make("span", { className: "value" }, text);
  if (!aside) return [value];
  if (low) value.dataset.about = `95% interval: ${low} to ${high}`;
  return [value, make("small", {}, ` ${aside}`)];
}

// A dataset's name may break after its family.
const breakable = (name) => name.split(/(?<=\/)/).flatMap((part) => [part, make("wbr")]);

// Neighbouring columns of one group get a heading above them.
function tableHead(columns, groupOf, headerOf) {
  const spans = [];
  for (const column of columns) {
    if (spans.length && spans.at(-1).name === groupOf(column)) spans.at(-1).colSpan += 1;
    else spans.push({ name: groupOf(column), colSpan: 1 });
  }
  const heading = ({ name, colSpan }) => {
    if (!name) return make("td", { colSpan });
    return make(
      "th",
      { scope: "colgroup", colSpan },
      explained(make("span", {}, breakable(name)), aboutDataset(name)),
    );
  };
  const groups = spans.some(({ name }) => name) && make("tr", { className: "groups" }, spans.map(heading));
  return make("thead", {}, groups, make("tr", {}, columns.map(headerOf)));
}

// The first column names the rows.
function plainTable({ title, columns, rows }) {
  const header = (column) =>
    make(
      "th",
      { scope: "col", className: column.kind },
      explained(make("span", {}, columnTitle(column)), column.about),
    );
  const cellOf = (row) => (column, index) => {
    const cell = row.cells[column.key];
    if (!index)
      return make(
        "th",
        { scope: "row", className: "text" },
        explained(make("span", {}, breakable(cell.text)), cell.about),
      );
    return make("td", { className: cell?.outcome ?? "" }, cell ? cellContent(cell) : "–");
  };
  const body = make(
    "tbody",
    {},
    rows.map((row) => make("tr", { className: row.kind ?? "" }, columns.map(cellOf(row)))),
  );
  return make(
    "div",
    { className: "scroll", tabIndex: 0, role: "region", ariaLabel: title },
    make(
      "table",
      { className: "plain" },
      tableHead(columns, (column) => column.group, header),
      body,
    ),
  );
}
