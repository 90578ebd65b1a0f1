// The kinds of plot. An estimate is a cell or a difference: a value, and perhaps the ends of its interval.
// Plotly reads a few HTML tags in its texts, so they are escaped.

const LEAST_SPAN = 10; // points

function errorBars(estimates, color) {
  const side = (end) => estimates.map((each) => Math.abs(Number(each[end] ?? each.value) - each.value));
  return {
    type: "data",
    symmetric: false,
    array: side("high"),
    arrayminus: side("low"),
    color,
    thickness: 1.2,
    width: 0,
  };
}

// In Plotly's units, which are logarithms on a log axis.
function rangeOf(estimates, { log, least = LEAST_SPAN }) {
  const ends = estimates
    .flatMap(({ value, low, high }) => [value, low ?? value, high ?? value])
    .map(log ? Math.log10 : Number);
  const [low, high] = [Math.min(...ends), Math.max(...ends)];
  const half = Math.max(0.58 * (high - low), (log ? 0.6 : least) / 2);
  return [(low + high) / 2 - half, (low + high) / 2 + half];
}

function axisFor(estimates, { title, log, least, zeroline = false }) {
  const range = rangeOf(estimates, { log, least });
  return { title, range, zeroline, ...(log && logTicks(range)) };
}

function logTicks([low, high]) {
  const tickvals = [];
  for (let power = Math.floor(low); power <= high; power++) {
    for (const digit of high - low > 2.5 ? [1] : [1, 2, 5]) tickvals.push(Number(`${digit}e${power}`));
  }
  return {
    type: "log",
    tickvals,
    ticktext: tickvals.map((value) => value.toLocaleString("en", { maximumSignificantDigits: 1 })),
  };
}

const spoken = ({ text, value, low, high }) =>
  low === undefined ? `${text ?? value}` : `${text ?? value} (${low} to ${high})`;

// Points have a short and a full name, estimates x and y, and perhaps a tone.
function scatterPlot(points, xAxis, yAxis, width, colours, height = 380) {
  const margin = { l: 62, r: 16, t: 12, b: 48 };
  const area = { width: width - margin.l - margin.r, height: height - margin.t - margin.b };
  const xaxis = axisFor(
    points.map(({ x }) => x),
    xAxis,
  );
  const yaxis = axisFor(
    points.map(({ y }) => y),
    yAxis,
  );
  const along = ({ x }) => (xAxis.log ? Math.log10(x.value) : x.value);
  const share = (value, [low, high]) => (value - low) / (high - low);
  const places = placeLabels(
    points.map((point) => ({
      x: area.width * share(along(point), xaxis.range),
      y: area.height * (1 - share(point.y.value, yaxis.range)),
      text: point.short,
    })),
    area,
  );
  const annotations = points.flatMap((point, index) =>
    places[index]
      ? [
          {
            x: along(point),
            y: point.y.value,
            ax: places[index].dx,
            ay: places[index].dy,
            text: escapeHtml(point.short),
            borderpad: 0,
            font: { size: LABEL_SIZE },
            arrowhead: 0,
            arrowwidth: 0.7,
            standoff: 5,
            arrowcolor: places[index].isFar ? colours.faint : "rgba(0,0,0,0)",
          },
        ]
      : [],
  );
  const data = [...Map.groupBy(points, ({ tone = "accent" }) => tone)].reverse().map(([tone, own]) => ({
    x: own.map(({ x }) => x.value),
    y: own.map(({ y }) => y.value),
    mode: "markers",
    error_x: errorBars(
      own.map(({ x }) => x),
      `${colours[tone]}66`,
    ),
    error_y: errorBars(
      own.map(({ y }) => y),
      `${colours[tone]}66`,
    ),
    marker: {
      size: 10,
      color: colours[tone],
      symbol: tone === "warm" ? "diamond" : "circle",
      line: { color: colours.panel, width: 1 },
    },
    hoverinfo: "text",
    hovertext: own.map(({ name, x, y }) =>
      [name, `across: ${spoken(x)}`, `up: ${spoken(y)}`].map(escapeHtml).join("<br>"),
    ),
  }));
  return { data, layout: { height, margin, xaxis, yaxis, annotations } };
}

// A line for each name, and on it a dot for each series that has an estimate there.
function intervalPlot(names, series, xAxis, width, colours) {
  const gap = Math.min(0.2, 0.7 / series.length);
  const data = series.map(({ name, estimates }, index) => {
    const own = estimates.flatMap((estimate, line) => (estimate ? [{ ...estimate, line }] : []));
    const color = colours.series[index % colours.series.length];
    return {
      name: escapeHtml(name),
      x: own.map(({ value }) => value),
      y: own.map(({ line }) => line + gap * (index - (series.length - 1) / 2)),
      mode: "markers",
      marker: { size: 9, color, symbol: index % 5 },
      error_x: { ...errorBars(own, color), thickness: 2 },
      hoverinfo: "text",
      hovertext: own.map((each) => escapeHtml(`${name}, ${names[each.line]}: ${spoken(each)}`)),
    };
  });
  const estimates = present([...series.map((each) => each.estimates), xAxis.zeroline && { value: 0 }]);
  const hasLegend = series.length > 1;
  const margin = {
    l: Math.min(Math.max(...names.map(textWidth)) + 20, 0.6 * width),
    r: 16,
    t: hasLegend ? 48 : 8,
    b: 48,
  };
  const yaxis = {
    tickvals: [...names.keys()],
    ticktext: names.map(escapeHtml),
    range: [names.length - 0.5, -0.5],
    showgrid: false,
  };
  const height = margin.t + margin.b + names.length * (22 + 8 * series.length);
  return { data, layout: { height, margin, xaxis: axisFor(estimates, xAxis), yaxis, showlegend: hasLegend } };
}
