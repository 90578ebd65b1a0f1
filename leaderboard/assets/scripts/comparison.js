// Chosen rows side by side, each with its paired differences from the first.

// Until rows are chosen, the first two are compared.
const comparedRows = () => (view.has("pick") ? rowsNamed("pick") : board().rows.slice(0, 2).reverse());
const signed = (value, digits) => `${value > 0 ? "+" : ""}${value.toFixed(digits)}`;
const outcomeOf = (change, { direction }) => ["worse", "unclear", "better"][1 + change.sign * direction];

function drawComparison() {
  const rows = comparedRows();
  const labels = rows.map((row) => row.label);
  const [baseline, ...others] = rows;
  const toggle = (label) => {
    const pick = toggled(labels, label);
    go({ pick: pick.length ? pick : "-" }); // a name of no row, or the first two would come back
  };
  fill(
    "choices",
    board().rows.map((row) =>
      chip(`choice-${row.index}`, row.label, rows.includes(row), () => toggle(row.label)),
    ),
  );
  fillSelect(
    byId("baseline"),
    labels.map((label) => [label, label]),
    labels[0],
  );
  byId("baseline").onchange = ({ target }) => go({ pick: [target.value, ...toggled(labels, target.value)] });
  byId("compare-unranked").checked = Boolean(chosen("unranked"));
  byId("baseline-choice").hidden = byId("compare-panel").hidden = !others.length;
  showFigures("compare-figure", others.length ? [differencesFigure(baseline, others)] : []);
  if (!others.length) return fill("findings", make("p", {}, "Choose at least two rows."));

  const table = comparisonTable(baseline, others);
  fill(
    "findings",
    others.map((row) => finding(baseline, row)),
  );
  fill("compare-table", plainTable(table));
  const command = [
    "harness compare",
    quoted(baseline.label),
    quoted(others[0].label),
    "--board",
    quoted(board().title),
  ];
  fill(
    "compare-command",
    note(
      "* The interval leaves out 0. Green is better and red is worse. ↓ Lower is better. " +
        "Among many intervals, about one in twenty leaves out 0 by chance.",
    ),
    commandBox("For every score, on the items that both cover", command.join(" ")),
  );
  byId("export-compare").onclick = () => exportTable(table);
}

function finding(baseline, row) {
  const found = { better: [], worse: [], unclear: [] };
  for (const column of board().columns.filter(({ kind }) => kind === "points")) {
    const change = difference(baseline, row, column.key);
    if (change)
      found[outcomeOf(change, column)].push(
        change.sign ? `${column.name} (${signed(change.value, change.digits)})` : column.name,
      );
  }
  const phrases = { better: "Clearly better", worse: "Clearly worse", unclear: "Within the noise" };
  const lines = Object.keys(found)
    .filter((outcome) => found[outcome].length)
    .map((outcome) => term(make("span", { className: outcome }, phrases[outcome]), listed(found[outcome])));
  const unranked = [baseline, row].filter((each) => !each.ranked);
  return make(
    "div",
    {},
    make("h3", {}, row.label, make("span", { className: "note" }, " against "), baseline.label),
    lines.length
      ? make("dl", { className: "terms" }, lines)
      : note(
          "This page holds no paired differences of their points. The command below gives those of their scores.",
        ),
    unranked.map((each) => note(`${each.label}: ${DATA.marks[each.cells.rank.text]}`)),
  );
}

function comparisonTable(baseline, others) {
  const scores = board().columns.filter(
    ({ key, kind }) =>
      (kind === "points" || kind === "score") &&
      board().differences.keys.includes(key) &&
      [baseline, ...others].some((row) => row.cells[key]),
  );
  const hidesUnranked = !chosen("unranked") && scores.some(({ ranked }) => ranked);
  const columns = [
    { key: "score", name: "score", kind: "text" },
    { key: `${baseline.label} value`, name: "value", group: baseline.short, kind: "score" },
    ...others.flatMap(({ label, short }) => [
      { key: `${label} value`, name: "value", group: short, kind: "score" },
      {
        key: `${label} difference`,
        name: "difference",
        group: short,
        kind: "score",
        about: `Less ${baseline.label}, with the paired 95% interval.`,
      },
    ]),
  ];
  const rows = scores
    .filter(({ ranked }) => ranked || !hidesUnranked)
    .map((column) => {
      const cells = { score: { text: exportedName(column), about: aboutColumn(column) } };
      for (const row of [baseline, ...others]) {
        cells[`${row.label} value`] = row.cells[column.key] && { text: row.cells[column.key].text };
        cells[`${row.label} difference`] = differenceCell(difference(baseline, row, column.key), column);
      }
      return { cells, kind: column.kind };
    });
  const caption = `${board().title}. Differences from ${baseline.label}, with paired 95% intervals. * marks one that leaves out 0. ${board().toy}`;
  return { name: "comparison", title: "Differences, score by score", caption: caption.trim(), columns, rows };
}

function differenceCell(change, column) {
  if (!change) return undefined;
  const [text, low, high] = [change.value, change.low, change.high].map((value) =>
    signed(value, change.digits),
  );
  const plain = (value) => value.toFixed(change.digits);
  return {
    text,
    plain: plain(change.value),
    low: plain(change.low),
    high: plain(change.high),
    aside: `(${low} to ${high})${change.sign ? " *" : ""}`,
    outcome: outcomeOf(change, column),
  };
}
