// The page's frame: the choice of a board, and a tab for each section that has something to show.

const TABS = {
  ranking: { name: "Ranking", draw: drawRanking, applies: () => board() },
  compare: { name: "Compare", draw: drawComparison, applies: () => board()?.rows.length > 1 },
  explorer: { name: "Explorer", draw: drawExplorer, applies: () => board()?.rows.some((row) => row.poles) },
  charts: { name: "Charts", draw: drawCharts, applies: () => board() && chartableColumns().length },
  papers: { name: "Papers", draw: drawPapers, applies: () => true },
};

const availableTabs = () => Object.keys(TABS).filter((tab) => TABS[tab].applies());
const currentTab = () => availableTabs().find((tab) => tab === chosen("tab")) ?? availableTabs()[0];

function draw() {
  const current = currentTab();
  const onBoard = current !== "papers";
  document.title = present([onBoard && board().title, TABS[current].name, "Word embedding leaderboard"]).join(
    " · ",
  );
  hideTip();
  keepingFocus(() => {
    fill(
      "tabs",
      availableTabs().map((tab) =>
        link({ tab }, { id: `tab-${tab}`, ariaCurrent: tab === current ? "page" : null }, TABS[tab].name),
      ),
    );
    byId("board").value = board()?.id;
    byId("lost").hidden = !board() || [board().id, ""].includes(chosen("board"));
    byId("toy").hidden = !(onBoard && board().toy);
    byId("toy").textContent = board()?.toy;
    for (const tab in TABS) byId(tab).hidden = tab !== current;
    TABS[current].draw();
  });
}

function start() {
  fillSelect(
    byId("board"),
    DATA.boards.map(({ id, title, toy }) => [id, toy ? `${title} (a toy)` : title]),
  );
  byId("board-choice").hidden = !DATA.boards.length;
  byId("board").onchange = ({ target }) =>
    go({ board: target.value, open: null, pick: null, row: null, occupations: null, "co-clusters": null });
  for (const id of ["filter", "chart-filter"])
    byId(id).oninput = ({ target }) => go({ filter: target.value }, id);
  for (const id of ["unranked", "compare-unranked"]) {
    byId(id).onchange = ({ target }) => go({ unranked: target.checked ? "yes" : null });
  }
  addEventListener("popstate", followAddress);
  startTips();
  startExplorer();
  startFigures();
  draw();
}
