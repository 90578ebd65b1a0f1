// Each row's description of its poles is gzipped JSON, unpacked when it is first looked at.
function polesOf(row) {
  const unpack = () => new Blob([Uint8Array.from(atob(row.poles), (letter) => letter.charCodeAt(0))])
    .stream().pipeThrough(new DecompressionStream("gzip"));
  return (row.unpacked ??= new Response(unpack()).json());
}

function resetExplorer() {
  fillSelect("explored", rowsWith((row) => row.poles));
  drawExplorer();
}

function poleCard([dim, sign, label, inferred, words, taught], strength) {
  const onclick = () => {
    byId("dimension").value = dim;
    byId("word").value = "";
    byId("dimension").focus();
    drawExplorer();
  };
  const name = `${dim}${sign > 0 ? "+" : "−"}`;
  const remarks = [inferred ? "inferred label" : "", strength ? `${(strength / 10).toFixed(1)} SD` : ""].filter(Boolean);
  const title = make("h3", {}, strength ? make("button", { onclick }, name) : name, ` ${label} `, make("span", { className: "note" }, remarks.join(", ")));
  const chips = words.map((word, index) => make("span", { className: taught[index] ? "word taught" : "word" }, taught[index] ? `${word}*` : word));
  return make("div", { className: "card" }, title, ...chips);
}

function polesOfWord(reading, word, row) {
  const spellings = [reading.words.indexOf(word), reading.words.findIndex((each) => each.toLowerCase() === word.toLowerCase())];
  const index = spellings.find((found) => found >= 0);
  if (index !== undefined) return reading.strongest[index].map((pole, rank) => poleCard(reading.poles[pole], reading.tenths[index][rank]));
  const advice = `This page holds the poles of the ${whole(reading.words.length)} most frequent words, and “${word}” is not among them. `
    + `For any word: harness inspect ${row.run_ids[0].slice(0, 8)} --word WORD`;
  const listed = reading.poles.filter((pole) => pole[4].includes(word.toLowerCase())).slice(0, 4);
  return [...listed.map((pole) => poleCard(pole)), make("p", { className: "note" }, advice)];
}

async function drawExplorer() {
  const chosen = () => board().rows[byId("explored").value];
  const row = chosen();
  if (!row) return byId("poles").replaceChildren("No row of this board has its dimensions described.");
  const reading = await polesOf(row);
  if (row !== chosen()) return;
  const word = byId("word").value.trim();
  byId("dimension").max = reading.dim - 1;
  const poles = reading.poles.filter(([dim]) => dim === Number(byId("dimension").value)).map((pole) => poleCard(pole));
  byId("poles").replaceChildren(...(poles.length ? poles : [`The dimensions are 0 to ${reading.dim - 1}.`]));
  byId("poles").hidden = Boolean(word);
  byId("word-poles").replaceChildren(...(word ? polesOfWord(reading, word, row) : []));
}
