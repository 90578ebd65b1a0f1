// One row's poles, as harness/vectors/poles.py wrote them, and the three questions that `harness inspect` answers.

async function readingOf(row) {
  const stored = JSON.parse(await unpacked(row.poles.packed));
  const poles = stored.poles.map(([dim, sign, label, inferred, words, taught]) => ({
    dim,
    name: `${dim}${sign > 0 ? "+" : "-"}`,
    label,
    inferred,
    words,
    taught,
  }));
  // Runs of earlier releases stored no concepts, but their own labels can still be found.
  const ownLabels = () =>
    poles.flatMap((pole, place) => (pole.inferred ? [] : [[pole.label.toLowerCase(), [[place, null]]]]));
  const rows = new Map(stored.words.map((word, index) => [word, index]));
  return { ...stored, poles, rows, concepts: new Map(stored.concepts ?? ownLabels()) };
}

// As written, else in lower case, else its most frequent other spelling.
function rowOfWord(reading, word) {
  const plain = (text) => text.normalize().replaceAll("’", "'").replaceAll(" ", "_");
  const key = plain(word).toLowerCase();
  return (
    reading.rows.get(word) ??
    reading.rows.get(plain(word)) ??
    reading.rows.get(key) ??
    reading.words.findIndex((each) => plain(each).toLowerCase() === key)
  );
}

// An answer is a sentence, and poles with their strengths in tenths.
function askWord(reading, word) {
  const index = rowOfWord(reading, word);
  if (index >= 0) {
    const poles = reading.strongest[index].map((place, rank) => ({
      ...reading.poles[place],
      tenths: reading.tenths[index][rank],
    }));
    return { sentence: `The strongest poles of “${reading.words[index]}”.`, poles };
  }
  const poles = reading.poles
    .filter((pole) => pole.words.some((each) => each.toLowerCase() === word.toLowerCase()))
    .slice(0, 4);
  const lack = `“${word}” is not among the ${counted(reading.words.length, "most frequent word")} that this page holds`;
  return {
    sentence: poles.length
      ? `${lack}, but it is a top word of these poles.`
      : `${lack}. The command below knows them all.`,
    poles,
  };
}

function askDimension(reading, dim) {
  const poles = reading.poles.filter((pole) => pole.dim === Number(dim));
  return {
    sentence: poles.length
      ? `The top words of dimension ${Number(dim)}.`
      : `The dimensions are 0 to ${reading.dim - 1}.`,
    poles,
  };
}

function askConcept(reading, concept) {
  const found = reading.concepts.get(concept.toLowerCase());
  if (!found) {
    const near = [...reading.concepts.keys()]
      .filter((name) => name.includes(concept.toLowerCase()))
      .slice(0, 8);
    return { sentence: `No concept is called “${concept}”.`, poles: [], near };
  }
  const poles = found.map(([place, tenths]) => ({ ...reading.poles[place], tenths }));
  const isTaught = found.every(([, tenths]) => tenths === null);
  return {
    sentence: isTaught
      ? `Where the method put “${concept}”.`
      : `No pole was named “${concept}”. Its words fit best here.`,
    poles,
  };
}
