let sorting;
const opened = new Set();

const interval = ({ low, high }, digits = 1) => `${low.toFixed(digits)} to ${high.toFixed(digits)}`;

function resetTable() {
  fillSelect("family", [["", "all families"], ...board().families.map((name) => [name, `${name}, by dataset`])]);
  sorting = { name: "rank", sign: 1 };
  opened.clear();
  drawTable();
}

// A column has a value to sort by, a direction (1 if more is better), and the content of a cell.
function scoreColumn(name, direction, estimateOf, withInterval) {
  const show = (row) => {
    const estimate = estimateOf(row);
    if (!estimate) return ["–"];
    const spread = withInterval ? make("small", {}, ` ±${((estimate.high - estimate.low) / 2).toFixed(1)}`) : "";
    return [make("span", { title: interval(estimate) }, estimate.value.toFixed(1)), spread];
  };
  return { name, direction, scored: true, value: (row) => estimateOf(row)?.value, show };
}

function showRank({ rank, unranked }) {
  if (!rank) return [unranked];
  return [`${rank.value} `, make("small", {}, rank.low === rank.high ? "" : `${rank.low}–${rank.high}`)];
}

function showMethod(row) {
  const onclick = () => {
    if (!opened.delete(row)) opened.add(row);
    drawTable();
  };
  const id = `row-${board().rows.indexOf(row)}`;
  return [make("button", { id, onclick, ariaExpanded: opened.has(row) }, row.label)];
}

function columns() {
  const family = byId("family").value;
  const plain = (name, direction, value, unit = "") => ({ name, direction, value, show: (row) => [whole(value(row)) + unit] });
  const datasets = board().metrics.filter((each) => each.family === family).map(({ task, metric, direction, ranked }) => {
    const name = `${task.slice(family.length + 1)} ${metric}${direction < 0 ? " ↓" : ""}${ranked ? "" : " (unranked)"}`;
    return scoreColumn(name, direction, (row) => scoreOf(row, task, metric), true);
  });
  const families = (family ? [family] : ["overall", ...board().families]).map((name, index) =>
    scoreColumn(name, 1, (row) => row.families[name], index === 0));
  return [
    { name: "rank", direction: -1, text: true, value: (row) => row.rank?.value, show: showRank },
    { name: "method", direction: -1, text: true, value: (row) => row.label, show: showMethod },
    ...families,
    ...datasets,
    { name: "tied with ranks", direction: 1, value: (row) => row.tied_with.length, show: (row) => [row.tied_ranks] },
    plain("coverage", 1, (row) => 100 * row.coverage, "%"),
    plain("dim", -1, (row) => row.dim),
    plain("bytes a word", -1, (row) => row.bytes_per_word),
    plain("train seconds", -1, (row) => row.seconds),
    { name: "tuned", direction: 1, value: (row) => +row.tuned, show: (row) => [row.tuned ? "yes" : "no"] },
  ];
}

function details(row, span) {
  const families = [...new Set(board().metrics.map((each) => each.family))].map((family) => {
    const lines = board().metrics.filter((each) => each.family === family).map(({ task, metric }) => {
      const score = scoreOf(row, task, metric);
      const lack = row.undefined.find((each) => each.task === task && each.metric === metric);
      const cells = score ? [score.value.toFixed(2), interval(score), `${whole(100 * score.coverage)}% covered`] : [lack ? `undefined: ${lack.reason}` : "not measured", "", ""];
      return make("tr", {}, make("td", { className: "text" }, `${task} ${metric}`), ...cells.map((text) => make("td", {}, text)));
    });
    return make("details", {}, make("summary", {}, family), make("table", {}, ...lines));
  });
  const facts = `${whole(row.words)} words. Seeds: ${row.seeds.join(", ")}. MLflow runs: ${row.run_ids.join(", ")}.`;
  const notes = [
    facts,
    ...row.notes.map((note) => `Note: ${note}`),
    row.seeds_left_out,
    row.seed_match === null ? "" : `From seed to seed, its dimensions share ${whole(row.seed_match)}% of their top words.`,
    row.tied_with.length ? `It cannot be told apart from: ${row.tied_with.join("; ")}.` : "",
    row.missing.length ? `Not measured: ${row.missing.join(", ")}.` : "",
    row.unranked === "another vocabulary" ? "To rank it with the others, give them all the same --vocabulary: common, or a file of words." : "",
  ];
  const remedy = row.remedy ? make("p", { className: "note" }, "To rank it: ", make("code", {}, row.remedy)) : "";
  const content = make("div", {}, make("code", {}, row.command), make("p", { className: "note" }, notes.join(" ")), remedy, ...families);
  return make("tr", { className: "more" }, make("td", { colSpan: span }, content));
}

function drawTable() {
  const shown = columns();
  const focused = document.activeElement?.id;
  const terms = byId("filter").value.toLowerCase().split(/\s+/);
  const text = (row) => [row.label, ...Object.entries(row.params).map((pair) => pair.join("="))].join(" ").toLowerCase();
  const rows = board().rows.filter((row) => terms.every((term) => text(row).includes(term)));
  const { value } = shown.find((column) => column.name === sorting.name) ?? shown[0];
  rows.sort((first, second) => {
    const [a, b] = [value(first), value(second)];
    if (a === undefined || b === undefined) return (a === undefined) - (b === undefined);
    return sorting.sign * ((a > b) - (a < b));
  });

  const head = shown.map(({ name, direction, text }, index) => {
    const onclick = () => {
      sorting = { name, sign: sorting.name === name ? -sorting.sign : -direction };
      drawTable();
    };
    const ariaSort = sorting.name === name ? (sorting.sign > 0 ? "ascending" : "descending") : null;
    return make("th", { scope: "col", ariaSort, className: text ? "text" : "" }, make("button", { id: `column-${index}`, onclick }, name));
  });
  const best = shown.map(({ scored, value, direction }) =>
    scored && Math.max(...board().rows.filter((row) => row.rank).map((row) => direction * value(row)).filter(isFinite)));
  const body = rows.flatMap((row) => {
    const cells = shown.map((column, index) => {
      if (column.name === "method") return make("th", { scope: "row" }, ...column.show(row));
      const leads = column.scored && row.rank && column.direction * column.value(row) === best[index];
      return make("td", { className: column.text ? "text" : leads ? "best" : "" }, ...column.show(row));
    });
    const line = make("tr", { className: row.method === "random" ? "floor" : row.rank ? "" : "unranked" }, ...cells);
    return opened.has(row) ? [line, details(row, shown.length)] : [line];
  });
  byId("table").replaceChildren(make("thead", {}, make("tr", {}, ...head)), make("tbody", {}, ...body));
  const floor = board().rows.some((row) => row.method === "random") ? "The random row is the floor." : "Add --method random for the floor.";
  byId("count").textContent = `${rows.length} of ${board().rows.length} rows. ${floor}`;
  if (focused) byId(focused)?.focus({ preventScroll: true });
}
