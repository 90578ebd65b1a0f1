// The dialog of exports. It shows what it offers, since a sandboxed frame refuses downloads.

function exportTable(table) {
  const asText = (name, extension, write, mark = "") => ({
    name,
    file: `${table.name}.${extension}`,
    async prepare() {
      const text = write(table);
      const preview = make("pre", { tabIndex: 0, role: "group", ariaLabel: `The table as ${name}` }, text);
      const url = `data:application/octet-stream,${encodeURIComponent((mark + text).toWellFormed())}`;
      return { preview, url, copier: copyButton(preview), otherwise: "use Copy" };
    },
  });
  // Without the byte order mark, Excel misreads all but ASCII.
  openExport([
    asText("CSV", "csv", asCsv, "\ufeff"),
    asText("Markdown", "md", asMarkdown),
    asText("LaTeX", "tex", asLatex),
  ]);
}

function exportFigure(figure) {
  const asImage = (format) => ({
    name: format.toUpperCase(),
    file: `${figure.id}.${format}`,
    async prepare() {
      const url = await imageOf(figure, format);
      return {
        preview: make("img", { src: url, alt: figure.title }),
        url,
        otherwise: "save the picture from its context menu",
      };
    },
  });
  openExport([asImage("svg"), asImage("png")]);
}

function openExport(formats) {
  let wanted;
  async function show(format) {
    wanted = format;
    keepingFocus(() =>
      fill(
        "export-formats",
        formats.map((each) => chip(`format-${each.name}`, each.name, each === format, () => show(each))),
      ),
    );
    fill("export-actions");
    const { preview, url, copier, otherwise } = await format.prepare();
    if (wanted !== format) return;
    fill("export-preview", preview);
    fill(
      "export-actions",
      make("a", { className: "button primary", href: url, download: format.file }, `Download ${format.file}`),
      copier,
      self !== top && make("span", { className: "note" }, `If this viewer blocks downloads, ${otherwise}.`),
    );
  }
  fill("export-preview", note("Drawing…"));
  byId("export-close").onclick = () => byId("export").close();
  byId("export").showModal();
  show(formats[0]);
}
