// The ranking: which rows and columns are in view, and in what order.

const currentView = () => board().views.find(({ key }) => key === chosen("show")) ?? board().views[0];
const sortColumn = () => columnOf(chosen("sort")) ?? columnOf("rank");
const isReversed = () => chosen("order") === "reversed";

function hasBothKinds() {
  const scores = currentView()
    .columns.map(columnOf)
    .filter((column) => column.kind === "score");
  return new Set(scores.map((column) => column.ranked)).size > 1;
}

// The column that the rows are sorted by stays in sight when the view changes.
function shownColumns() {
  const hidesUnranked = hasBothKinds() && !chosen("unranked");
  const own = currentView()
    .columns.map(columnOf)
    .filter((column) => column.ranked || !hidesUnranked);
  const leading = [columnOf("rank"), columnOf("method")];
  const sorted = [...leading, ...own].includes(sortColumn()) ? [] : [sortColumn()];
  return [...leading, ...sorted, ...own];
}

// Best first unless reversed. Rows without a value come last either way.
function shownRows() {
  const { key, direction } = sortColumn();
  const valueOf = (row) => (key === "method" ? row.label : row.cells[key]?.value);
  return filteredRows().sort((first, second) => {
    const [a, b] = [valueOf(first), valueOf(second)];
    if (a === undefined || b === undefined) return (a === undefined) - (b === undefined);
    return (isReversed() ? direction : -direction) * ((a > b) - (a < b));
  });
}

function drawRanking() {
  const [columns, rows] = [shownColumns(), shownRows()];
  drawAnswer();
  fill(
    "views",
    board().views.map(({ key, name }, index) =>
      chip(`view-${index}`, name, key === currentView().key, () => go({ show: index ? key : null })),
    ),
  );
  showValue("filter", chosen("filter"));
  byId("unranked").checked = Boolean(chosen("unranked"));
  byId("unranked-choice").hidden = !hasBothKinds();
  fill("count", countOf(rows));
  fill("view-about", currentView().about, " ", sortingNote(columns));
  fill("table", rankingHead(columns), rankingBody(columns, rows));
  fill("legend", columns.map(columnTerm), markTerms(columns, rows));
  drawPicked();
  showFigures("lead-figure", [tradeOffFigure()]);
  const caption = `${board().title}. ${currentView().about} ${DATA.spread} ${board().toy}`.trim();
  byId("export-ranking").onclick = () => exportTable({ name: "leaderboard", caption, columns, rows });
}

function countOf(rows) {
  const all = counted(board().rows.length, "row");
  return rows.length === board().rows.length ? all : `${rows.length} of ${all}`;
}

function sortingNote(columns) {
  const column = sortColumn();
  if (column.kind !== "text")
    return `Sorted by ${fullName(column)}. ${column.key === currentView().key ? "" : column.about}`;
  return (
    columns.some((each) => each.kind !== "fact" && leadersIn(each).best) &&
    "The best in a column is bold, and it is shaded along with those that cannot be told from it."
  );
}

function drawPicked() {
  const picked = rowsNamed("pick");
  byId("picked").hidden = !picked.length;
  fill(
    "picked",
    make("span", {}, `${counted(picked.length, "row")} chosen`),
    picked.length > 1
      ? link({ tab: "compare" }, { className: "button primary" }, "Compare them")
      : make("span", { className: "note" }, "Choose another to compare."),
    button({ className: "button", onclick: () => go({ pick: null }) }, "Clear"),
  );
}
