// Figures as elements, drawn by Plotly when they come into view.
// A figure has an id, a title, a sentence about it, a summary for those who cannot see it,
// perhaps a control, and plot(width, colours), which gives Plotly's data and layout.

const FONT = '-apple-system, "Segoe UI", Roboto, "Helvetica Neue", Arial, sans-serif';
const EXPORT_WIDTH = 900;
const canvases = new Map(); // by figure id, kept so that a redrawn page does not plot them again
const nearby = new IntersectionObserver(plotNearby, { rootMargin: "200px" });
let plotlyLoaded;

function loadPlotly() {
  return (plotlyLoaded ??= unpacked(byId("plotly").textContent).then((source) =>
    document.head.append(make("script", {}, source)),
  ));
}

function coloursOf(element) {
  const style = getComputedStyle(element);
  const read = (name) => style.getPropertyValue(`--${name}`).trim();
  const colours = Object.fromEntries(
    ["panel", "text", "faint", "line", "accent", "warm"].map((name) => [name, read(name)]),
  );
  return { ...colours, series: read("series").split(/\s+/) };
}

function plotOf(figure, width, colours) {
  const { data, layout } = figure.plot(width, colours);
  const axis = ({ title, ...rest }) => ({
    title: { text: escapeHtml(title ?? ""), standoff: 8 },
    gridcolor: colours.line,
    zerolinecolor: colours.faint,
    zeroline: false,
    fixedrange: true,
    ticks: "",
    ticklabelstandoff: 6,
    ...rest,
  });
  return {
    data,
    layout: {
      width,
      paper_bgcolor: colours.panel,
      plot_bgcolor: colours.panel,
      showlegend: false,
      dragmode: false,
      font: { family: FONT, size: 12, color: colours.text },
      legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom" },
      ...layout,
      xaxis: axis(layout.xaxis),
      yaxis: axis(layout.yaxis),
    },
  };
}

async function plotNearby(entries) {
  for (const { target: canvas } of entries.filter((entry) => entry.isIntersecting)) {
    await loadPlotly();
    if (!canvas.clientWidth) continue;
    const { data, layout } = plotOf(canvas.figure, canvas.clientWidth, coloursOf(canvas));
    const description = JSON.stringify([data, layout]);
    if (description === canvas.plotted) continue;
    canvas.plotted = description;
    canvas.style.minHeight = `${layout.height}px`;
    await Plotly.react(canvas, data, layout, { displayModeBar: false });
  }
}

// Observing anew reports at once whether it is in view.
function replot(canvas) {
  nearby.unobserve(canvas);
  nearby.observe(canvas);
}

function showFigures(id, figures) {
  fill(
    id,
    present(figures).map((figure) => {
      if (!canvases.has(figure.id))
        canvases.set(figure.id, make("div", { id: `plot-${figure.id}`, className: "plot", role: "img" }));
      const canvas = Object.assign(canvases.get(figure.id), {
        figure,
        ariaLabel: `${figure.title}. ${figure.summary}`,
      });
      replot(canvas);
      const exporter = button(
        { id: `export-${figure.id}`, className: "button last", onclick: () => exportFigure(figure) },
        "Export figure",
      );
      return make(
        "figure",
        { className: figure.wide ? "panel wide" : "panel" },
        make("div", { className: "toolbar" }, make("h3", {}, figure.title), figure.control, exporter),
        canvas,
        make("figcaption", { className: "note inset" }, figure.about),
      );
    }),
  );
}

// On white, whatever the page's colours, and at one size.
async function imageOf(figure, format) {
  await loadPlotly();
  const plot = plotOf(figure, EXPORT_WIDTH, coloursOf(byId("export-preview")));
  return Plotly.toImage(plot, {
    format,
    width: EXPORT_WIDTH,
    height: plot.layout.height,
    scale: format === "png" ? 2 : 1,
  });
}

function startFigures() {
  const replotAll = () => canvases.forEach(replot);
  addEventListener("resize", replotAll);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", replotAll);
}
