// What the page opens with: the verdict, and the leader in each of the three things that are measured.

function drawAnswer() {
  const { verdict, basis, rows } = board();
  const place = verdict.indexOf(`, ${rows[0].label} `) + 2;
  const named = [
    verdict.slice(0, place),
    make("strong", {}, rows[0].label),
    verdict.slice(place + rows[0].label.length),
  ];
  fill("verdict", place > 1 ? named : verdict);
  fill("basis", basis);
  fill("leaders", ["quality", "interpretability", "fairness"].map(columnOf).filter(Boolean).map(leaderCard));
}

function leaderCard(column) {
  const { best, tied } = leadersIn(column);
  if (!best) return null;
  const { text, aside } = best.cells[column.key];
  const rivals = tied.length > 2 ? counted(tied.length, "other row") : listed(tied.map((row) => row.short));
  const isPaired = board().rows.every(
    (row) => row === best || !row.ranked || !row.cells[column.key] || difference(best, row, column.key),
  );
  return make(
    "div",
    { className: "panel leader" },
    make("h3", {}, `Best ${column.name}`),
    make(
      "p",
      { className: "winner" },
      make("span", {}, best.short),
      make("span", { className: "figure" }, text, make("small", {}, ` ${aside}`)),
    ),
    make(
      "p",
      { className: "rivals" },
      tied.length ? `Tied with ${rivals}.` : isPaired && "Clearly ahead of every other row.",
    ),
    note(column.about),
  );
}
