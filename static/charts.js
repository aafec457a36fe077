// Draws each figure.chart from the JSON inside it, and saves it as a picture.
// Plotly is large, so it loads only when needed.
(() => {
  const address = document.currentScript.dataset.plotly;
  let loading;

  function loadPlotly() {
    loading ??= new Promise((loaded) => {
      if (window.Plotly) return loaded();
      document.head.append(Object.assign(document.createElement("script"), { src: address, onload: loaded }));
    });
    return loading;
  }

  const ON_PAPER = { "--line": "#dde2e9", "--text": "#000" };
  const onPage = (name) => getComputedStyle(document.documentElement).getPropertyValue(name);
  const figureOf = (chart) => JSON.parse(chart.querySelector("script").textContent);

  function theme(colour) {
    const axis = {
      gridcolor: colour("--line"), zerolinecolor: colour("--line"), automargin: true,
      title: { standoff: 10 }, fixedrange: true,
    };
    return {
      font: { family: "system-ui, sans-serif", size: 13, color: colour("--text") },
      paper_bgcolor: "transparent", plot_bgcolor: "transparent",
      margin: { l: 50, r: 12, t: 12, b: 45 },
      legend: { orientation: "h", x: 0, y: 1.02, yanchor: "bottom" },
      xaxis: axis, yaxis: axis,
    };
  }

  async function draw(chart) {
    await loadPlotly();
    const { data, layout } = figureOf(chart);
    const options = { responsive: true, displayModeBar: false };
    Plotly.react(chart.querySelector(".plot"), data, { ...layout, template: { layout: theme(onPage) } }, options);
  }

  // Plotly neither wraps a title nor leaves tags in it alone.
  function linesOf(text, length) {
    const lines = text.match(new RegExp(`.{1,${length}}(?=\\s|$)|.{${length}}`, "gu")) ?? [];
    return lines.map((line) => line.trim().replaceAll("&", "&amp;").replaceAll("<", "&lt;"));
  }

  // A picture has no page around it, so it brings its own title, legend and background.
  async function download(chart, format) {
    await loadPlotly();
    const { data, layout } = figureOf(chart);
    const heading = (lines, size, yshift) => ({
      text: lines.join("<br>"), font: { size }, showarrow: false, align: "center",
      xref: "paper", x: 0.5, yref: "paper", y: 1, yanchor: "bottom", yshift,
    });
    const title = linesOf(chart.dataset.title, 60), hint = linesOf(chart.dataset.hint, 90);
    const [titleHeight, hintHeight] = [22 * title.length + 16, 16 * hint.length + 12];
    const onPaper = {
      ...theme((name) => ON_PAPER[name]),
      font: { family: "Arial, Helvetica, sans-serif", size: 13, color: ON_PAPER["--text"] },
      paper_bgcolor: "white", plot_bgcolor: "white",
      margin: { l: 60, r: 30, t: titleHeight + hintHeight, b: 55 },
      legend: { orientation: "h", x: 0.5, xanchor: "center", yref: "container", y: 0.01, yanchor: "bottom" },
    };
    const picture = {
      ...layout,
      template: { layout: onPaper },
      showlegend: data.some((trace) => trace.name),
      annotations: [...(layout.annotations ?? []), heading(title, 17, hintHeight), ...(hint.length ? [heading(hint, 12, 6)] : [])],
    };
    await Plotly.downloadImage({ data, layout: picture }, {
      format,
      filename: chart.dataset.title.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu).join("-").slice(0, 80),
      width: 800,
      height: (layout.height ?? 340) + titleHeight + hintHeight + (picture.showlegend ? 100 : 20),
      // 300 dots an inch across a page.
      scale: format === "png" ? 3 : 1,
    });
  }

  // A chart in a closed <details> has no size yet.
  function drawAll(which) {
    for (const chart of document.querySelectorAll(which)) {
      if (!chart.closest("details:not([open])")) draw(chart);
    }
  }

  const drawNew = () => drawAll("figure.chart:not(:has(.js-plotly-plot))");
  drawNew();
  document.addEventListener("click", ({ target }) => {
    if (target.dataset.picture) download(target.closest("figure.chart"), target.dataset.picture);
  });
  document.addEventListener("toggle", drawNew, true);
  document.addEventListener("htmx:afterSwap", drawNew);
  document.addEventListener("htmx:beforeCleanupElement", ({ target }) => {
    if (target.matches?.(".js-plotly-plot")) Plotly.purge(target);
  });
  for (const medium of ["(prefers-color-scheme: dark)", "print"]) {
    matchMedia(medium).addEventListener("change", () => drawAll("figure.chart"));
  }
})();
