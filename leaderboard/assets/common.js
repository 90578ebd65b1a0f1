const boards = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const board = () => boards[byId("board").value];
const whole = (number) => Math.round(number).toLocaleString("en");

// Children are appended as nodes or as text, never as markup.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function fillSelect(id, options) {
  byId(id).replaceChildren(...options.map(([value, text]) => make("option", { value }, text)));
  byId(id).hidden = !options.length;
}

const rowsWith = (test) => board().rows.flatMap((row, index) => (test(row) ? [[index, row.label]] : []));
const scoreOf = (row, task, metric) => row.scores.find((score) => score.task === task && score.metric === metric);

function showBoard() {
  const { title, tokens, words, verdict } = board();
  byId("verdict").textContent = verdict;
  const size = tokens ? `${whole(tokens)} tokens, ` : "";
  byId("about").textContent = `${title}: ${size}${whole(words)} words. Orange marks the Pareto front: no other row is better in both.`;
  resetTable();
  resetCharts();
  resetExplorer();
}

function start() {
  fillSelect("board", boards.map((each, index) => [index, each.title]));
  byId("board").onchange = showBoard;
  byId("filter").oninput = byId("family").onchange = drawTable;
  byId("occupations-row").onchange = drawOccupations;
  byId("co-clusters-row").onchange = drawCoClusters;
  byId("explored").onchange = byId("dimension").oninput = byId("word").oninput = drawExplorer;
  matchMedia("(prefers-color-scheme: dark)").onchange = drawCharts;
  showBoard();
}
