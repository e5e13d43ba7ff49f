// The category tree, and the charts about the model as a whole.

const categories = report.categories.map((category, index) => {
  const levels = category.name.split(" > ");
  return { ...category, index, levels, leaf: levels.at(-1), children: [] };
});
for (const category of categories) categories[category.parent]?.children.push(category);
const leaves = categories.filter((category) => !category.children.length);

const pathOf = (category) => [
  html("span", { class: "leaf" }, category.leaf),
  html("span", { class: "above" }, category.levels.slice(0, -1).join(" > ")),
];

function drawTradeOff() {
  const { precision, coverage } = report.headline;
  const curve = report.trade_offs.map((point) => ({
    x: point.coverage,
    y: point.precision,
    tip: `Confidence at least ${decimal(point.threshold)}\nCoverage ${percent(point.coverage)}\nPrecision ${percent(point.precision, 2)}`,
  }));
  const now = precision.value === null ? [] : [{
    x: coverage.value,
    y: precision.value,
    tip: `Current thresholds\nCoverage ${percent(coverage.value)}\nPrecision ${percent(precision.value, 2)}`,
  }];
  chart(byId("trade-off"), {
    x: shareAxis("Coverage"),
    y: shareAxis("Precision", Math.min(0.99, ...[...curve, ...now].map((point) => point.y))),
    series: [
      { name: "One threshold for all", colour: "blue", line: true, points: curve },
      { name: "Current thresholds", colour: "orange", radius: 5, points: now },
    ],
  });
}

function drawCalibration() {
  const points = report.calibration.map(({ rows, confidence, accuracy }) => ({
    x: confidence,
    y: accuracy.value,
    low: accuracy.low,
    high: accuracy.high,
    tip: `${count(rows)} parts\nConfidence ${percent(confidence)}\nRight ${percent(accuracy.value)}`,
  }));
  chart(byId("calibration"), {
    x: shareAxis("Confidence"),
    y: shareAxis("Share that is right"),
    guides: [[0, 0, 1, 1]],
    series: [{ name: "Parts by confidence, with 95% intervals", colour: "blue", line: true, radius: 4, points }],
  });
}

function drawSkew() {
  const ranked = leaves.toSorted((a, b) => b.examples - a.examples);
  const total = sum(ranked.map((leaf) => leaf.examples));
  let largest = 0;
  for (let rows = 0; rows < total / 2; largest += 1) rows += ranked[largest].examples;
  const thin = ranked.filter((leaf) => leaf.examples < 20).length;
  byId("skew-summary").textContent =
    `Half of the rows are in ${count(largest)} of ${count(ranked.length)} leaves. Leaves with under 20 rows: ${count(thin)}.`;
  const point = (leaf, x, y) => ({
    x,
    y,
    tip: `${leaf.name}\n${count(leaf.examples)} training rows\nF1 ${decimal(leaf.f1)} on ${count(leaf.support)} parts`,
    open: () => openCategory(leaf),
  });
  const examples = logAxis("Training rows", ranked.at(-1).examples, ranked[0].examples);
  chart(byId("skew"), {
    x: linearAxis("Leaves, largest first", 0, Math.max(ranked.length, 5), count),
    y: examples,
    series: [{ colour: "blue", line: true, points: ranked.map((leaf, rank) => point(leaf, rank + 1, leaf.examples)) }],
  });
  const scored = ranked.filter((leaf) => leaf.support);
  chart(byId("need"), {
    x: examples,
    y: linearAxis("F1", 0, 1, (value) => value.toFixed(1)),
    series: [{ colour: "blue", radius: 3.5, opacity: 0.45, points: scored.map((leaf) => point(leaf, leaf.examples, leaf.f1)) }],
  });
}

function drawLearningCurve() {
  const curve = report.learning_curve;
  const series = [["Held out", "blue", "held_out_error"], ["Training", "orange", "training_error"]].map(
    ([name, colour, key]) => ({
      name,
      colour,
      line: true,
      radius: 4,
      points: curve.map((point) => ({
        x: point.rows,
        y: point[key],
        tip: `${count(point.rows)} rows\n${name} error ${percent(point[key], 2)}`,
      })),
    }));
  const rows = curve.map((point) => point.rows);
  const errors = series.flatMap((one) => one.points.map((point) => point.y));
  chart(byId("learning"), {
    x: logAxis("Training rows", Math.min(...rows), Math.max(...rows)),
    y: shareAxis("Error", 0, Math.max(0.01, ...errors)),
    series,
  });
}

drawTradeOff();
drawCalibration();
drawSkew();
if (report.learning_curve.length) drawLearningCurve();
