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
  function drawAll(which) {
    for (const chart of document.querySelectorAll(which)) {
      if (!chart.closest("details:not([open])")) draw(chart);
    }
  }

  const drawNew = () => drawAll("figure.chart:not(:has(.js-plotly-plot))");
  drawNew();
  document.addEventListener("toggle", drawNew, true);
  document.addEventListener("htmx:afterSwap", drawNew);
  document.addEventListener("htmx:beforeCleanupElement", ({ target }) => {
    if (target.matches?.(".js-plotly-plot")) Plotly.purge(target);
  });
  for (const medium of ["(prefers-color-scheme: dark)", "print"]) {
    matchMedia(medium).addEventListener("change", () => drawAll("figure.chart"));
  }
})();
