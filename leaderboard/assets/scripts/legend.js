// What the columns and marks in view mean.

function aboutDataset(name) {
  const { about, credit } = board()?.datasets[name] ?? {};
  return present([about, credit && `Source: ${credit}.`]).join(" ");
}

function aboutColumn({ group, about, kind, direction }) {
  return present([aboutDataset(group), about, kind === "score" && direction < 0 && "Lower is better."]).join(
    " ",
  );
}

const columnTerm = (column) => term(fullName(column), aboutColumn(column));

function markTerms(columns, rows) {
  const scores = columns.filter(({ kind }) => kind === "points" || kind === "score");
  const marks = [...new Set(rows.flatMap((row) => row.marks))];
  return present([
    scores.length > 0 && term("±", "Half the width of the 95% interval. Open a row to see its ends."),
    scores.length > 0 &&
      term(
        make("span", { className: "sample" }, "shaded"),
        "The best ranked row, in bold, and those whose paired difference from it may be 0.",
      ),
    scores.some(({ direction }) => direction < 0) && term("↓", "Lower is better."),
    scores.some(({ ranked }) => !ranked) &&
      term(
        "unranked",
        "Reported, but not counted in any points. " +
          "It is a development set, repeats other data, or can be raised without better vectors.",
      ),
    scores.some(({ key }) => rows.some((row) => !row.cells[key])) &&
      term("–", "Not measured, or undefined for this row. Open the row to see which."),
    marks.map((mark) => term(make("span", { className: "badge" }, mark), DATA.marks[mark])),
  ]);
}
