// An opened row: what it is, how to make it again, and all of its scores.

function rowDetails(row) {
  const step = ({ name, about, citation }) =>
    term(
      name,
      about || "Its plug-in gives no description.",
      citation && make("span", { className: "note" }, ` (${citation})`),
    );
  const remarks = [
    ...row.marks.map((mark) => DATA.marks[mark]),
    row.tiedWith.length > 0 && `Overall, it cannot be told apart from ${listed(row.tiedWith)}.`,
    ...row.notes,
    `MLflow has it as ${listed(row.runs.map(({ id, seed }) => `${id} (seed ${seed})`))}.`,
  ];
  const parameter = ({ name, text, about }) => term(`${name}=${text}`, about);
  return make(
    "div",
    { className: "details" },
    make("dl", { className: "terms" }, row.steps.map(step)),
    present(remarks).map((text) => note(text)),
    row.poles && make("p", {}, link({ tab: "explorer", row: row.label }, {}, "Read its dimensions")),
    commandBox("To make it again", row.command),
    row.remedy && commandBox("To rank it", row.remedy),
    board().views.map((each) => scoresOf(row, each)),
    row.params.length > 0 &&
      make(
        "details",
        {},
        make("summary", {}, "parameters"),
        make("dl", { className: "terms" }, row.params.map(parameter)),
      ),
  );
}

// A list and not a table, so that it wraps on a phone.
function scoresOf(row, { key, name, columns }) {
  const kind = { summary: "points", cost: "fact" }[key] ?? "score";
  const own = columns
    .map(columnOf)
    .filter((column) => column.kind === kind && (kind !== "fact" || row.cells[column.key]));
  const line = (column) => {
    const cell = row.cells[column.key];
    const covered = kind === "score" && `, ${row.coverage[column.key]} covered`;
    const title = make("span", {}, columnTitle({ ...column, name: fullName(column) }));
    return term(
      explained(title, aboutColumn(column)),
      cell
        ? [
            make("span", { className: "value" }, cell.text),
            cell.low && make("small", {}, ` ${cell.low} to ${cell.high}`, covered),
          ]
        : make("small", {}, whyAbsent(row, column)),
    );
  };
  return make(
    "details",
    { open: key === currentView().key },
    make("summary", {}, kind === "points" ? "points" : name),
    make("dl", { className: "scores" }, own.map(line)),
  );
}
