// Draws a run's history, which each refresh of the progress panel brings along.

const box = document.getElementById("chart");
const colour = (name) => getComputedStyle(box).getPropertyValue(name);
const size = () => ({ width: box.clientWidth, height: 300 });
const WHOLE = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 5000, 20000];
const COSTS = [0, ...[1, 10, 100, 1e3, 1e4, 1e5, 1e6].flatMap((power) => [power, 2 * power, 5 * power])];
const axis = { stroke: colour("--muted"), grid: { stroke: colour("--line"), width: 1 } };

function columns() {
  const points = JSON.parse(document.getElementById("history").textContent);
  return ["generation", "best", "mean", "unplaced"].map((name) => points.map((point) => point[name]));
}

const chart = new uPlot(
  {
    ...size(),
    scales: {
      x: { time: false, range: (_, __, last) => [1, Math.max(10, last ?? 0)] },
      y: { distr: 4, range: (_, least, most) => [(least ?? 0) * 0.8, Math.max(1, most ?? 1) * 1.2] }, // near-logarithmic, but has a zero
      unplaced: { range: (_, __, most) => [0, Math.max(4, most ?? 0)] },
    },
    series: [
      { label: "Generation" },
      { label: "Best soft cost", stroke: colour("--accent"), width: 2, points: { show: false } },
      { label: "Mean of the population", stroke: "#d9822b", width: 1.5, dash: [5, 3], points: { show: false } },
      { label: "Unplaced", stroke: colour("--danger"), scale: "unplaced", points: { show: false } },
    ],
    axes: [
      { ...axis, label: "Generation", incrs: WHOLE },
      { ...axis, label: "Soft cost", size: 70, splits: (_, __, least, most) => COSTS.filter((cost) => least <= cost && cost <= most), filter: (_, splits) => splits },
      { ...axis, label: "Unplaced", scale: "unplaced", side: 1, grid: { show: false }, incrs: WHOLE },
    ],
  },
  columns(),
  box,
);

document.body.addEventListener("htmx:afterSwap", () => chart.setData(columns()));
new ResizeObserver(() => chart.setSize(size())).observe(box);
