// The ranking's table as elements.

function rankingHead(columns) {
  const groupOf = (column) =>
    column.group ?? (column.part && currentView().key === "summary" ? "parts of quality" : undefined);
  return tableHead(columns, groupOf, (column) => {
    const isSorted = column === sortColumn();
    const onclick = () => go({ sort: column.key, order: isSorted && !isReversed() ? "reversed" : null });
    const sorter = button({ id: `sort-${board().columns.indexOf(column)}`, onclick }, columnTitle(column));
    const ariaSort = isSorted ? (column.direction > 0 === isReversed() ? "ascending" : "descending") : null;
    return make(
      "th",
      { scope: "col", className: cellClass(column), ariaSort },
      explained(sorter, column.about),
    );
  });
}

const cellClass = (column) =>
  column.kind === "text" ? `text ${column.key}` : column.part ? "part" : column.kind;

function rankingBody(columns, rows) {
  const leaders = columns.map((column) =>
    ["points", "score"].includes(column.kind) ? leadersIn(column) : { tied: [] },
  );
  const lines = rows.flatMap((row) => {
    const isOpen = view.getAll("open").includes(row.label);
    const cells = columns.map((column, index) => {
      if (column.key === "method") return methodCell(row, isOpen);
      return column.key === "rank" ? rankCell(row) : valueCell(row, column, leaders[index]);
    });
    const line = make("tr", { className: isOpen ? "open" : "" }, cells);
    return isOpen ? [line, wideLine(columns, rowDetails(row))] : [line];
  });
  return make(
    "tbody",
    {},
    rows.length
      ? lines
      : wideLine(columns, make("div", { className: "details" }, "No row matches the filter.")),
  );
}

const wideLine = (columns, content) =>
  make("tr", { className: "more" }, make("td", { colSpan: columns.length }, content));

function rankCell(row) {
  const { text, aside } = row.cells.rank;
  const onchange = () => go({ pick: toggled(view.getAll("pick"), row.label) });
  const checked = view.getAll("pick").includes(row.label);
  const box = make("input", {
    id: `pick-${row.index}`,
    type: "checkbox",
    checked,
    onchange,
    ariaLabel: `Choose ${row.label} to compare`,
  });
  return make(
    "td",
    { className: "text rank" },
    make(
      "label",
      {},
      board().rows.length > 1 && box,
      make(
        "span",
        {},
        make("span", { className: "value" }, row.ranked ? text : "–"),
        aside && make("small", {}, ` ${aside}`),
      ),
    ),
  );
}

function methodCell(row, isOpen) {
  const onclick = () => go({ open: toggled(view.getAll("open"), row.label) });
  return make(
    "th",
    { scope: "row", className: "text method" },
    button({ id: `open-${row.index}`, onclick, ariaExpanded: String(isOpen) }, row.label),
    row.marks.map((mark) => explained(make("span", { className: "badge" }, mark), DATA.marks[mark])),
    row.about && make("span", { className: "about", title: row.about }, row.about),
  );
}

function valueCell(row, column, { best, tied }) {
  const cell = row.cells[column.key];
  const element = make("td", { className: cellClass(column) });
  if (!cell) {
    element.append(
      column.kind === "fact"
        ? ""
        : explained(make("span", { className: "note" }, "–"), whyAbsent(row, column)),
    );
    return element;
  }
  const isBest = row.ranked && cell.text === best?.cells[column.key].text;
  const isTied = tied.includes(row);
  element.classList.toggle("best", isBest);
  // Where no differences are known, a lone shaded cell would claim a clear lead.
  element.classList.toggle("shaded", isTied || (isBest && board().differences.keys.includes(column.key)));
  element.append(...cellContent(cell));
  if (isBest || isTied)
    element.append(make("span", { className: "spoken" }, isBest ? ", best" : ", tied with the best"));
  if (column.kind === "points" && !column.part) element.append(pointsBar(cell));
  return element;
}

function pointsBar({ value }) {
  const bar = make("span", { className: "bar" });
  bar.style.setProperty("--points", `${value}%`);
  return bar;
}

const whyAbsent = (row, { key }) =>
  Object.hasOwn(row.undefined, key) ? `Undefined: ${row.undefined[key]}.` : "Not measured.";
