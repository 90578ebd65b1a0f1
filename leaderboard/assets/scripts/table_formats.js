// A table as text. The escapes are those of harness/io/escaping.py, and the tests hold the two together.

const printable = (text) =>
  text.replace(
    /[\x00-\x08\x0b-\x1f\x7f-\x9f]/g,
    (mark) => `\\x${mark.charCodeAt(0).toString(16).padStart(2, "0")}`,
  );
const oneLine = (text) => printable(text).replaceAll("\n", " ");
const escapeHtml = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const escapeCell = (text) => (/^'*(\s*[=+\-@]|[\t\r])/.test(text) ? `'${text}` : text);
const escapeMarkdown = (text) => escapeHtml(oneLine(text)).replace(/[\\`*_[\]|~$]/g, "\\$&");

function escapeLatex(text) {
  const spelled = {
    "\\": "backslash",
    "^": "asciicircum",
    "~": "asciitilde",
    "<": "less",
    ">": "greater",
    "|": "bar",
  };
  const escape = (mark) => {
    if (mark in spelled) return `\\text${spelled[mark]}{}`;
    return "[]*`".includes(mark) ? `{${mark}}` : `\\${mark}`;
  };
  return oneLine(text)
    .replace(/[\\^~<>|{}$&#_%[\]*`]/g, escape)
    .replace(/-(?=-)/g, "-{}");
}

// A column with intervals becomes three. Numbers stay numbers, even negative ones.
function asCsv({ columns, rows }) {
  const fields = columns.flatMap(({ key, kind }) => {
    const main = (cell) => cell.plain ?? cell.text;
    const isText = (cell) => kind === "text" || Number.isNaN(Number(main(cell)));
    const own = [[key, (cell) => (isText(cell) ? escapeCell(main(cell)) : main(cell))]];
    if (rows.some((row) => row.cells[key]?.low))
      own.push([`${key}_low`, (cell) => cell.low], [`${key}_high`, (cell) => cell.high]);
    else if (rows.some((row) => row.cells[key]?.aside))
      own.push([`${key}_deviation`, (cell) => cell.aside?.slice(1)]);
    return own.map(([name, read]) => ({
      name,
      read: (row) => (row.cells[key] && read(row.cells[key])) ?? "",
    }));
  });
  const quote = (text) => (/[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  const lines = [
    fields.map(({ name }) => escapeCell(name)),
    ...rows.map((row) => fields.map(({ read }) => read(row))),
  ];
  return lines.map((line) => `${line.map(quote).join(",")}\n`).join("");
}

const exportedName = (column) =>
  fullName(column) + (column.kind === "score" && column.direction < 0 ? " ↓" : "");

function asMarkdown({ caption, columns, rows }) {
  const text = (cell) => (cell ? escapeMarkdown(`${cell.text} ${cell.aside ?? ""}`.trim()) : "-");
  const lines = [
    columns.map((column) => escapeMarkdown(exportedName(column))),
    columns.map(({ kind }) => (kind === "text" ? "---" : "--:")),
    ...rows.map((row) => columns.map(({ key }) => text(row.cells[key]))),
  ];
  return `${lines.map((line) => `| ${line.join(" | ")} |\n`).join("")}\nTable: ${escapeMarkdown(caption)}\n`;
}

function asLatex({ caption, columns, rows }) {
  const text = (words) =>
    escapeLatex(words)
      .replaceAll("±", () => "$\\pm$")
      .replaceAll("↓", () => "$\\downarrow$");
  const number = (words) => text(words).replace(/(?<=^|[( ])-(?=\d)/g, () => "$-$");
  const cellText = (cell, { kind }) => {
    if (!cell) return "--";
    return (
      (kind === "text" ? text : number)(cell.text) +
      (cell.aside ? `\\,{\\scriptsize ${number(cell.aside)}}` : "")
    );
  };
  const line = (cells) => `${cells.join(" & ")} \\\\`;
  const header = (column) =>
    column.group
      ? `\\shortstack[r]{${text(column.group)}\\\\${text(exportedName({ ...column, group: "" }))}}`
      : text(exportedName(column));
  const parts = {
    caption: text(caption),
    alignments: columns.map(({ kind }) => (kind === "text" ? "l" : "r")).join(""),
    header: line(columns.map(header)),
    lines: rows.map((row) => line(columns.map((column) => cellText(row.cells[column.key], column)))).join("\n"),
  };
  return DATA.latex.replace(/\$(\w+)/g, (_, name) => parts[name]);
}
