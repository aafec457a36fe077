// Draws each figure.chart from the JSON inside it. Plotly is large, so it loads only when needed.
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

  function theme() {
    const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(name);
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
    const { data, layout } = JSON.parse(chart.querySelector("script").textContent);
    const options = { responsive: true, displayModeBar: false };
    Plotly.react(chart.querySelector(".plot"), data, { ...layout, template: { layout: theme() } }, options);
  }

  // A chart in a closed <details> has no size yet.
  function drawAll(within = document) {
    for (const chart of within.querySelectorAll("figure.chart")) {
      if (!chart.closest("details:not([open])")) draw(chart);
    }
  }

  drawAll();
  document.addEventListener("toggle", ({ target }) => drawAll(target), true);
  for (const swap of ["htmx:afterSwap", "htmx:oobAfterSwap"]) {
    document.addEventListener(swap, ({ target }) => drawAll(target));
  }
  document.addEventListener("htmx:beforeCleanupElement", ({ target }) => {
    if (target.matches?.(".js-plotly-plot")) Plotly.purge(target);
  });
  for (const medium of ["(prefers-color-scheme: dark)", "print"]) {
    matchMedia(medium).addEventListener("change", () => drawAll());
  }
})();
