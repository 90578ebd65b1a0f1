// The data of the board in view.

const DATA = JSON.parse(document.getElementById("data").textContent);

const board = () => DATA.boards.find((each) => each.id === chosen("board")) ?? DATA.boards[0];
const columnOf = (key) => board().columns.find((column) => column.key === key);
const rowNamed = (label) => board().rows.find((row) => row.label === label);
const rowsNamed = (name) => [...new Set(view.getAll(name))].map(rowNamed).filter(Boolean);
const fullName = (column) => (column.group ? `${column.group} ${column.name}` : column.name);

// Commas part alternatives. A term with = also looks at the parameters that a label leaves out.
function filteredRows() {
  const alternatives = chosen("filter")
    .toLowerCase()
    .split(",")
    .map((text) => text.match(/\S+/g))
    .filter(Boolean);
  const holds = (row, word) =>
    row.label.toLowerCase().includes(word) ||
    row.params.some(({ name, text }) => `${name}=${text}`.toLowerCase() === word);
  const matches = (row) => alternatives.some((words) => words.every((word) => holds(row, word)));
  return board().rows.filter((row) => !alternatives.length || matches(row));
}

// Row b's score less row a's. Its sign is 0 where the interval holds 0.
function difference(a, b, key) {
  const { keys, digits, pairs } = board().differences;
  const place = keys.indexOf(key);
  const found = pairs[`${Math.min(a.index, b.index)}-${Math.max(a.index, b.index)}`]?.[place];
  if (!found) return undefined;
  const [value, low, high, sign] = found;
  const turned =
    a.index < b.index ? { value, low, high, sign } : { value: -value, low: -high, high: -low, sign: -sign };
  return { ...turned, digits: digits[place] };
}

// The ranked row with the best value as printed, and those that cannot be told from it.
function leadersIn(column) {
  const rows = board().rows.filter((row) => row.ranked && row.cells[column.key]);
  if (rows.length < 2) return { tied: [] };
  const merit = (row) => column.direction * Number(row.cells[column.key].text);
  const best = rows.reduce((first, second) => (merit(second) > merit(first) ? second : first));
  const keepsUp = (row) => column.direction * difference(best, row, column.key)?.sign >= 0;
  return { best, tied: rows.filter((row) => row !== best && keepsUp(row)) };
}

async function unpacked(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}
