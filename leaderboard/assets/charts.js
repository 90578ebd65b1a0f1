const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
// Plotly reads a few HTML tags in its text.
const asText = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const ranked = (...families) => board().rows.filter((row) => row.rank && families.every((name) => row.families[name]));
const family = (name) => (row) => row.families[name].value;

function chart(id, traces, x, y, otherwise, more = {}) {
  const element = byId(id);
  const empty = !traces.some((trace) => (trace.x ?? trace.z).length);
  Plotly.purge(element);
  element.classList.toggle("empty", empty);
  element.replaceChildren(empty ? make("p", { className: "note" }, otherwise) : "");
  if (empty) return;
  const axis = ({ title, ...rest }) => ({ title: { text: title }, gridcolor: colour("line"), zeroline: false, automargin: true, ...rest });
  const layout = {
    xaxis: axis(x), yaxis: axis(y), margin: { t: 20, r: 30, b: 40, l: 45 }, showlegend: false, dragmode: false,
    paper_bgcolor: colour("page"), plot_bgcolor: colour("page"), font: { color: colour("text"), family: "system-ui, sans-serif" },
    ...more,
  };
  Plotly.newPlot(element, traces, layout, { responsive: true, displayModeBar: false });
}

// Points, named where there is room. Earlier items go first; hovering names any.
function points(id, items, x, y, label = (row) => row.label, scale = (value) => value) {
  const pixels = (values, size) => {
    const [low, high] = [Math.min(...values), Math.max(...values)];
    return values.map((value) => (size * (value - low)) / (high - low || 1));
  };
  const width = 0.88 * (byId(id).clientWidth - 90);
  const xs = pixels(items.map(x).map(scale), width);
  const ys = pixels(items.map(y), byId(id).classList.contains("tall") ? 360 : 250);
  const taken = xs.map((at, index) => [at - 4, at + 4, ys[index] - 4, ys[index] + 4]);
  const places = items.map((item, index) => {
    const [at, up, long] = [xs[index], ys[index], 6.4 * label(item).length];
    // A name beside its point keeps room at its far end, or it would seem to belong to a point there.
    const choices = {
      "top center": [at - long / 2, at + long / 2, up + 6, up + 19], "middle right": [at + 7, at + 25 + long, up - 6, up + 6],
      "middle left": [at - 25 - long, at - 7, up - 6, up + 6], "bottom center": [at - long / 2, at + long / 2, up - 19, up - 6],
      "top left": [at - 22 - long, at - 4, up + 6, up + 19], "bottom right": [at + 4, at + 22 + long, up - 19, up - 6],
    };
    const free = (box) => box[0] > -0.06 * width && box[1] < 1.06 * width + 30
      && taken.every((other) => box[1] < other[0] || other[1] < box[0] || box[3] < other[2] || other[3] < box[2]);
    const place = Object.keys(choices).find((name) => free(choices[name]));
    if (place) taken.push(choices[place]);
    return place;
  });
  return {
    x: items.map(x), y: items.map(y), mode: "markers+text", cliponaxis: false, textfont: { size: 11 },
    text: items.map((item, index) => (places[index] ? asText(label(item)) : "")),
    textposition: places.map((place) => place ?? "top center"),
    hovertext: items.map((item) => asText(label(item))), hoverinfo: "text+x+y",
    marker: { size: 9, color: items.map((item) => colour(item.on_front ? "warm" : "accent")) },
  };
}

function drawTradeOff() {
  const rows = ranked("quality", "interpretability").sort((a, b) => b.on_front - a.on_front);
  const [x, y] = [family("quality"), family("interpretability")];
  const front = rows.filter((row) => row.on_front).sort((a, b) => x(a) - x(b));
  const line = { x: front.map(x), y: front.map(y), mode: "lines", hoverinfo: "skip", line: { color: colour("warm"), width: 2 } };
  chart("trade-off", [line, points("trade-off", rows, x, y)], { title: "quality →" }, { title: "interpretability →" },
    "Run with --task all to see interpretability against quality.");
}

function drawByK() {
  const imparted = ranked().filter((row) => row.params.k > 0).sort((a, b) => a.params.k - b.params.k);
  const series = Map.groupBy(imparted, (row) => JSON.stringify([row.method, { ...row.params, k: 0 }]));
  const sweeps = [...series.values()].filter((rows) => rows.length > 1);
  const traces = sweeps.flatMap((rows) => ["quality", "interpretability"].filter((name) => rows.every((row) => row.families[name])).map((name) => ({
    x: rows.map((row) => row.params.k), y: rows.map(family(name)), mode: "lines+markers", name: asText(`${rows[0].method} ${name}`),
  })));
  chart("by-k", traces, { title: "k", type: "log", dtick: "D2" }, { title: "points" },
    "Run a method at two values of k, for instance with --set k=1.", { showlegend: true, legend: { orientation: "h", y: 1.15 } });
}

function drawGaps() {
  const task = board().metrics.find((each) => each.metric === "tpr_gap")?.task;
  const rows = ranked().filter((row) => scoreOf(row, task, "tpr_gap") && scoreOf(row, task, "accuracy"));
  const [x, y] = ["tpr_gap", "accuracy"].map((metric) => (row) => scoreOf(row, task, metric).value);
  chart("by-gap", [points("by-gap", rows, x, y)], { title: `← TPR gap (${asText(task ?? "")})` }, { title: "accuracy →" },
    "Run --task fairness/biosbias, or fairness:FILE on your own biographies.");
}

const picture = (name) => board().rows[byId(`${name}-row`).value]?.pictures[name];

function drawOccupations() {
  const occupations = Object.entries(picture("occupations")?.data ?? {});
  const trace = points("occupations", occupations, ([, each]) => each.female_share, ([, each]) => each.female_advantage, ([name]) => name);
  chart("occupations", [trace], { title: "share of women, %" }, { title: "women's TPR less men's", zeroline: true, zerolinecolor: colour("faint") },
    "This needs the same task.");
}

function drawCoClusters() {
  const { cells = [], words = [] } = picture("co-clusters")?.data ?? {};
  const heat = {
    type: "heatmap", z: cells, zmid: 0, text: cells.map((line, index) => line.map(() => asText(words[index]))), hoverinfo: "text+z",
    colorscale: [[0, colour("accent")], [0.5, colour("card")], [1, colour("warm")]], colorbar: { thickness: 10, title: { text: "SD" } },
  };
  const ticks = words.map((_, index) => index).filter((index) => index % 2 === 0);
  const names = ticks.map((index) => asText(innerWidth < 700 ? words[index].split(",")[0] : words[index]));
  chart("co-clusters", [heat], { title: "bands of dimensions, by cluster", showticklabels: false },
    { tickvals: ticks, ticktext: names, tickfont: { size: 10 }, autorange: "reversed" }, "Run --task categorization.");
}

function drawCharts() {
  drawTradeOff();
  drawByK();
  const sized = points("by-size", ranked("quality"), (row) => row.bytes_per_word, family("quality"), undefined, Math.log);
  chart("by-size", [sized], { title: "← bytes a word", type: "log", dtick: "D2" }, { title: "quality →" },
    "Run a task of quality, such as similarity.");
  drawGaps();
  drawOccupations();
  drawCoClusters();
}

function resetCharts() {
  for (const name of ["occupations", "co-clusters"]) fillSelect(`${name}-row`, rowsWith((row) => row.pictures?.[name]));
  drawCharts();
}
