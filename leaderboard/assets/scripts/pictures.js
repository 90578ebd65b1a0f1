// The figures that tasks drew of one row's first seed.

function pictureOf(name) {
  const rows = filteredRows().filter((row) => row.pictures?.[name]);
  const row = rows.find(({ label }) => label === chosen(name)) ?? rows[0];
  if (!row) return undefined;
  const select = make("select", {
    id: `${name}-row`,
    onchange: ({ target }) => go({ [name]: target.value }),
  });
  return {
    ...row.pictures[name],
    control: make(
      "label",
      {},
      "Row ",
      fillSelect(
        select,
        rows.map(({ label }) => [label, label]),
        row.label,
      ),
    ),
  };
}

function occupationsFigure() {
  const picture = pictureOf("occupations");
  if (!picture) return undefined;
  const estimate = (value, low, high) => ({
    value,
    text: value.toFixed(1),
    low: low?.toFixed(1),
    high: high?.toFixed(1),
  });
  const points = Object.entries(picture.data).map(([name, { female_share, female_advantage, low, high }]) => ({
    name,
    short: name.slice(0, 28),
    x: estimate(female_share),
    y: estimate(female_advantage, low, high),
  }));
  const [xAxis, yAxis] = [
    { title: "share of women, %" },
    { title: "women recognised less men, %", zeroline: true },
  ];
  return {
    id: "occupations",
    title: "The gender gap in each occupation",
    control: picture.control,
    about:
      `Above 0, a classifier recognises the women in an occupation more often than the men. ` +
      `A rising trend means that it follows stereotypes. ` +
      `This is one seed on ${picture.task}, and a bar is the 95% interval over an occupation's biographies.`,
    summary: points.map(({ name, x, y }) => `${name}: ${x.text}% women, gap ${spoken(y)}.`).join(" "),
    plot: (width, colours) => scatterPlot(points, xAxis, yAxis, width, colours),
  };
}

function coClustersFigure() {
  const picture = pictureOf("co-clusters");
  if (!picture) return undefined;
  const { cells, words } = picture.data;
  const plot = (width, colours) => {
    const ticks = [...words.keys()].filter((index) => index % 2 === 0);
    const names = ticks.map((index) => (width < 700 ? words[index].split(",")[0] : words[index]));
    const heat = {
      type: "heatmap",
      z: cells,
      zmid: 0,
      hoverinfo: "text+z",
      text: cells.map((line, index) => line.map(() => escapeHtml(words[index]))),
      colorscale: [
        [0, colours.accent],
        [0.5, colours.panel],
        [1, colours.warm],
      ],
      colorbar: { thickness: 10, outlinewidth: 0 },
    };
    return {
      data: [heat],
      layout: {
        height: 480,
        margin: { l: 16, r: 16, t: 8, b: 36 },
        xaxis: { title: "dimensions, by cluster", showticklabels: false },
        yaxis: { tickvals: ticks, ticktext: names.map(escapeHtml), autorange: "reversed", automargin: true },
      },
    };
  };
  return {
    id: "co-clusters",
    title: "Words by dimensions",
    control: picture.control,
    wide: true,
    plot,
    about:
      `The words of ${picture.task} and the dimensions are each sorted into clusters. ` +
      `Colour is the mean coordinate, in standard deviations. ` +
      `A solid block is a group of dimensions that a group of words shares.`,
    summary: `A heat map of ${cells.length} bands of words.`,
  };
}
