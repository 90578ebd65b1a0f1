// The explorer: one question at a time, and the list of labels.

const QUESTIONS = { word: askWord, dim: askDimension, concept: askConcept };
const NO_QUESTION = { word: null, dim: null, concept: null };
const LISTED_LABELS = 60;

function exploredRow() {
  const rows = board().rows.filter((row) => row.poles);
  return rows.find((row) => row.label === chosen("row")) ?? rows[0];
}

function startExplorer() {
  byId("explored").onchange = ({ target }) => go({ row: target.value });
  byId("labels").oninput = ({ target }) => go({ labels: target.value, listed: null }, "labels");
  for (const name in QUESTIONS)
    byId(name).oninput = ({ target }) => go({ ...NO_QUESTION, [name]: target.value }, name);
}

async function drawExplorer() {
  const row = exploredRow();
  fillSelect(
    byId("explored"),
    board()
      .rows.filter((each) => each.poles)
      .map(({ label }) => [label, label]),
    row.label,
  );
  const isAbsent = chosen("row") && chosen("row") !== row.label;
  fill(
    "explored-about",
    isAbsent && `This page holds no poles of ${chosen("row")}. `,
    `${row.about} Seed ${row.poles.seed}.`,
  );
  for (const name of [...Object.keys(QUESTIONS), "labels"]) showValue(name, chosen(name));
  const asked = view;
  const reading = await (row.reading ??= readingOf(row));
  if (asked !== view) return;
  keepingFocus(() => {
    drawReading(row, reading);
    drawLabels(reading);
  });
}

function drawReading(row, reading) {
  const name = Object.keys(QUESTIONS).find((each) => chosen(each).trim()) ?? "dim";
  const subject = chosen(name).trim() || "0";
  const { sentence, poles, near = [] } = QUESTIONS[name](reading, subject);
  byId("dim").max = reading.dim - 1;
  if (byId("concepts").reading !== reading) {
    fill(
      "concepts",
      [...reading.concepts.keys()].map((value) => make("option", { value })),
    );
    byId("concepts").reading = reading;
  }
  fill(
    "reading",
    sentence,
    near.length > 0 && " Try: ",
    near.flatMap((concept) => [asking({ concept }, "word", concept), " "]),
  );
  fill(
    "poles",
    poles.map((pole) => poleCard(pole, reading)),
  );
  fill(
    "inspect-command",
    commandBox("The same in a terminal", `harness inspect ${row.poles.run} --${name} ${quoted(subject)}`),
  );
}

// The link is about to be redrawn, so the focus goes to the answer.
function asking(question, className, ...children) {
  const afterwards = () => Object.assign(byId("reading"), { tabIndex: -1 }).focus();
  return link({ ...NO_QUESTION, ...question }, { className, afterwards }, ...children);
}

const inferredBadge = (pole) => pole.inferred && make("span", { className: "badge" }, "inferred");

function poleCard(pole, reading) {
  const word = (text, index) => {
    const [className, shown] = pole.taught[index] ? ["word taught", `${text}*`] : ["word", text];
    return reading.rows.has(text)
      ? asking({ word: text }, className, shown)
      : make("span", { className }, shown);
  };
  return make(
    "div",
    { className: "pole" },
    make(
      "h3",
      {},
      asking({ dim: pole.dim }, "pole-name", pole.name),
      make("span", { className: "label" }, pole.label),
      inferredBadge(pole),
      Number.isFinite(pole.tenths) &&
        make("span", { className: "note last" }, `strength ${(pole.tenths / 10).toFixed(1)}`),
    ),
    make(
      "div",
      { className: "words" },
      pole.words.length ? pole.words.map(word) : note("No word lies on this pole."),
    ),
  );
}

// The method's own labels come before the inferred ones.
function drawLabels(reading) {
  const text = chosen("labels").trim().toLowerCase();
  const matches = (pole) =>
    pole.label.toLowerCase().includes(text) || pole.words.some((word) => word.toLowerCase() === text);
  const poles = reading.poles.filter(matches).sort((a, b) => a.inferred - b.inferred);
  const shown = chosen("listed") ? poles : poles.slice(0, LISTED_LABELS);
  const named = reading.poles.filter((pole) => !pole.inferred).length;
  const all = counted(reading.poles.length, "pole");
  fill(
    "label-count",
    text
      ? `${poles.length} of ${all} match.`
      : `${all}, of which the method named ${named === reading.poles.length ? "all" : named || "none"}.`,
  );
  const item = (pole) =>
    make(
      "li",
      {},
      asking(
        { dim: pole.dim },
        "",
        make("span", { className: "pole-name" }, pole.name),
        make(
          "span",
          {},
          make("span", { className: "label" }, pole.label),
          " ",
          inferredBadge(pole),
          make("small", {}, pole.words.slice(0, 4).join(", ")),
        ),
      ),
    );
  const showAll = () => go({ listed: "all" });
  fill(
    "label-list",
    shown.map(item),
    shown.length < poles.length &&
      make("li", {}, button({ className: "button", onclick: showAll }, `Show all ${poles.length}`)),
  );
}
