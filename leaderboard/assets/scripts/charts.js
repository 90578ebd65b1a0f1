// The figures of rows' scores. Each function gives nothing if the board has nothing for it to show.

// An unranked row's points cannot be set beside the others, but a board without points has no ranked row.
const isCharted = (row) => row.ranked || !board().columns.some(({ kind }) => kind === "points");
const chartedRows = (...keys) =>
  filteredRows().filter((row) => isCharted(row) && keys.every((key) => row.cells[key]));
const chartableColumns = () =>
  board().columns.filter(
    ({ key, kind }) =>
      (kind === "points" || kind === "score") && board().rows.some((row) => isCharted(row) && row.cells[key]),
  );
const axisTitle = (column) =>
  `${fullName(column)}${column.kind === "fact" ? "" : column.direction > 0 ? " (more is better)" : " (less is better)"}`;

function drawCharts() {
  showValue("chart-filter", chosen("filter"));
  fill("chart-count", countOf(filteredRows()));
  const gap = board().columns.find(({ name }) => name === "tpr_gap");
  showFigures("figures", [
    scoreFigure(),
    rowsFigure(
      "fairness",
      "quality",
      "fairness",
      "Fairness against quality",
      "A row that is higher and no further left gives up nothing for its fairness.",
    ),
    rowsFigure(
      "by-size",
      "bytes_per_word",
      "quality",
      "Quality against size",
      "The best rows for their size are at the top left.",
    ),
    rowsFigure(
      "by-time",
      "seconds",
      "quality",
      "Quality against training time",
      "Compare times only between rows that ran on like machines and threads.",
    ),
    weightFigure(),
    gap &&
      rowsFigure(
        "by-gap",
        gap.key,
        `${gap.group} accuracy`,
        "Accuracy on occupations against the gender gap",
        gap.about,
      ),
    occupationsFigure(),
    coClustersFigure(),
  ]);
}

function rowsFigure(id, xKey, yKey, title, about, isMarked = () => false, height = undefined) {
  const log = columnOf(xKey)?.kind === "fact";
  const rows = chartedRows(xKey, yKey)
    .filter((row) => !log || row.cells[xKey].value > 0)
    .sort((a, b) => isMarked(b) - isMarked(a));
  if (new Set(rows.map((row) => row.cells[xKey].text)).size < (log ? 2 : 1) || rows.length < 2)
    return undefined;
  const points = rows.map((row) => ({
    name: row.label,
    short: row.short,
    x: row.cells[xKey],
    y: row.cells[yKey],
    tone: isMarked(row) ? "warm" : row.marks.includes("floor") ? "faint" : "accent",
  }));
  const [xAxis, yAxis] = [{ title: axisTitle(columnOf(xKey)), log }, { title: axisTitle(columnOf(yKey)) }];
  return {
    id,
    title,
    about,
    summary: points.map(({ short, x, y }) => `${short}: ${xKey} ${x.text}, ${yKey} ${y.text}.`).join(" "),
    plot: (width, colours) => scatterPlot(points, xAxis, yAxis, width, colours, height),
  };
}

function tradeOffFigure() {
  const about =
    "Bars are 95% intervals. An orange diamond is a row that no other beats, by being clearly better in one score" +
    " and, within the noise, as good in the other.";
  return rowsFigure(
    "trade-off",
    "quality",
    "interpretability",
    "Readable dimensions, and what they cost in quality",
    about,
    (row) => row.onFront,
    460,
  );
}

function scoreFigure() {
  const columns = chartableColumns();
  const column = columns.find(({ key }) => key === chosen("score")) ?? columns[0];
  const cellOf = (row) => row.cells[column.key];
  const rows = chartedRows(column.key).sort((a, b) => column.direction * (cellOf(b).value - cellOf(a).value));
  if (!rows.length) return undefined;
  const select = make("select", { id: "score", onchange: ({ target }) => go({ score: target.value }) });
  const series = [{ name: fullName(column), estimates: rows.map(cellOf) }];
  return {
    id: "score",
    title: "One score, row by row",
    wide: true,
    about: `${aboutColumn(column)} Bars that overlap can still differ clearly, which Compare shows.`,
    control: make(
      "label",
      {},
      "Score ",
      fillSelect(
        select,
        columns.map((each) => [each.key, fullName(each)]),
        column.key,
      ),
    ),
    summary: rows.map((row) => `${row.short}: ${spoken(cellOf(row))}.`).join(" "),
    plot: (width, colours) =>
      intervalPlot(
        rows.map((row) => row.short),
        series,
        { title: axisTitle(column), least: (LEAST_SPAN * column.span) / 100 },
        width,
        colours,
      ),
  };
}

function differencesFigure(baseline, others) {
  const keys = board()
    .columns.filter(
      ({ key, kind }) => kind === "points" && others.some((row) => difference(baseline, row, key)),
    )
    .map(({ key }) => key);
  if (!keys.length) return undefined;
  const series = others.map((row) => ({
    name: row.short,
    estimates: keys.map((key) => difference(baseline, row, key)),
  }));
  const title = `${others.length > 1 ? "points" : others[0].short} less ${baseline.short}`;
  return {
    id: "differences",
    title: "Differences in points",
    summary: "The table below has the same figures.",
    about: "Right of 0 is better. A bar that crosses 0 is within the noise.",
    plot: (width, colours) => intervalPlot(keys, series, { title, zeroline: true }, width, colours),
  };
}

// Rows that differ in k alone are joined.
function weightFigure() {
  const kOf = (row) => Number(row.params.find(({ name }) => name === "k")?.text);
  const restOf = (row) => JSON.stringify([row.method, row.params.filter(({ name }) => name !== "k")]);
  const rows = chartedRows()
    .filter((row) => kOf(row) > 0)
    .sort((a, b) => kOf(a) - kOf(b));
  const lines = [...Map.groupBy(rows, restOf).values()]
    .filter((sweep) => new Set(sweep.map(kOf)).size > 1)
    .flatMap((sweep) =>
      ["quality", "interpretability"]
        .filter((key) => sweep.every((row) => row.cells[key]))
        .map((key) => ({
          name: `${sweep[0].method} ${key}`,
          ks: sweep.map(kOf),
          cells: sweep.map((row) => row.cells[key]),
        })),
    );
  if (!lines.length) return undefined;
  const plot = (width, colours) => ({
    data: lines.map(({ name, ks, cells }, index) => {
      const color = colours.series[index % colours.series.length];
      return {
        name: escapeHtml(name),
        x: ks,
        y: cells.map(({ value }) => value),
        mode: "lines+markers",
        marker: { size: 8, color, symbol: index % 5 },
        error_y: errorBars(cells, color),
      };
    }),
    layout: {
      height: 380,
      margin: { l: 56, r: 16, t: 40, b: 48 },
      showlegend: true,
      xaxis: axisFor(
        lines.flatMap(({ ks }) => ks.map((value) => ({ value }))),
        { title: "k", log: true },
      ),
      yaxis: axisFor(
        lines.flatMap(({ cells }) => cells),
        { title: "points" },
      ),
    },
  });
  return {
    id: "by-k",
    title: "Scores against the weight k",
    about: "The larger k is, the harder a method pushes each concept's words towards their pole.",
    plot,
    summary: lines
      .map(
        ({ name, ks, cells }) =>
          `${name}: ${cells.map(({ text }, index) => `${text} at k=${ks[index]}`).join(", ")}.`,
      )
      .join(" "),
  };
}
