// The searchable, sortable table of categories, and the threshold plot of the chosen one.

const MOST_ROWS = 500;
const F_BETA = `F${report.beta}`;
const COLUMNS = [
  { key: "name", title: "Category" },
  { key: "support", title: "Parts", format: count },
  { key: "precision", title: "Precision", format: decimal, flagged: true },
  { key: "recall", title: "Recall", format: decimal, flagged: true },
  { key: "f1", title: "F1", format: decimal, flagged: true },
  { key: "f_beta", title: F_BETA, format: decimal, flagged: true },
  { key: "threshold", title: "Threshold", format: (value) => (value === null ? "never" : value.toFixed(2)) },
  { key: "accepted_precision", title: "Right if accepted", format: percent, flagged: true },
];
let order = { key: "support", descending: true };
let chosen = null;

function compare(a, b) {
  const [first, second] = [a[order.key], b[order.key]];
  if (first === null || second === null) return (first === null) - (second === null);
  const ascending = order.key === "name" ? first.localeCompare(second) : first - second;
  return (order.descending ? -ascending : ascending) || b.support - a.support;
}

function headerCell({ key, title }) {
  const direction = order.descending ? "descending" : "ascending";
  const onclick = () => {
    order = { key, descending: key === order.key ? !order.descending : key === "support" };
    listCategories();
  };
  return html("th", { "aria-sort": key === order.key ? direction : null }, html("button", { onclick }, title));
}

function categoryRow(category) {
  const figures = COLUMNS.slice(1).map(({ key, format, flagged }) => {
    const weak = flagged && category[key] !== null && category[key] < 0.8;
    return html("td", { class: weak ? "weak" : null }, format(category[key]));
  });
  const attributes = {
    "data-index": category.index,
    class: category === chosen ? "chosen" : null,
    onclick: () => chooseCategory(category),
  };
  return html("tr", attributes, html("td", {}, html("button", {}, pathOf(category))), figures);
}

function listCategories() {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  const level = byId("level").value;
  const found = (level === "leaves" ? leaves : categories)
    .filter((category) => !Number(level) || category.levels.length === Number(level))
    .filter((category) => words.every((word) => category.name.toLowerCase().includes(word)))
    .sort(compare);
  const table = byId("category-table");
  table.tHead.replaceChildren(html("tr", {}, COLUMNS.map(headerCell)));
  table.tBodies[0].replaceChildren(...found.slice(0, MOST_ROWS).map(categoryRow));
  byId("category-count").textContent = found.length > MOST_ROWS
    ? `The first ${MOST_ROWS} of ${count(found.length)}. Search or sort to see the others.`
    : `${count(found.length)} found. Click one for its threshold plot.`;
  return found;
}

function thresholdSeries(category) {
  const weight = report.beta ** 2;
  const steps = category.predicted_above.flatMap((predicted, step) => {
    if (!predicted) return [];
    const right = category.right_above[step];
    const x = report.curve_thresholds[step];
    const precision = right / predicted;
    const recall = category.support ? right / category.support : 0;
    const f = ((1 + weight) * right) / (weight * category.support + predicted);
    const tip = `Threshold ${x}: ${count(predicted)} parts\nPrecision ${decimal(precision)}\nRecall ${decimal(recall)}\n${F_BETA} ${decimal(f)}`;
    return [{ x, precision, recall, f, tip }];
  });
  return [["Precision", "blue", "precision"], ["Recall", "orange", "recall"], [F_BETA, "green", "f"]].map(
    ([name, colour, key]) => ({
      name,
      colour,
      line: true,
      radius: steps.length === 1 ? 3 : 0,
      points: steps.map((step) => ({ x: step.x, y: step[key], tip: step.tip })),
    }));
}

function chooseCategory(category) {
  chosen = category;
  for (const row of byId("category-table").tBodies[0].rows) {
    row.classList.toggle("chosen", Number(row.dataset.index) === category.index);
  }
  const { threshold } = category;
  const facts = [
    ["Training rows", count(category.examples)],
    ["Parts with this label", count(category.support)],
    ["Threshold (dashed line)", threshold === null ? "never accepted" : decimal(threshold)],
    ["Accepted", count(category.accepted)],
    ["Right if accepted", percent(category.accepted_precision, 2)],
  ];
  const box = html("div", { id: "threshold-plot" });
  byId("category").replaceChildren(
    html("h3", {}, pathOf(category)),
    box,
    html("table", { class: "plain", style: "margin-top: 14px" },
      facts.map((fact) => html("tr", {}, fact.map((text) => html("td", {}, text))))),
  );
  if (!category.predicted_above.length) return box.append(html("p", {}, "No part was predicted here, so there is nothing to plot."));
  const series = thresholdSeries(category);
  const lowest = Math.min(0.99, ...series.flatMap((one) => one.points.map((point) => point.y)));
  const y = linearAxis("Score", lowest, 1, (value) => value.toFixed(lowest > 0.97 ? 3 : 2));
  const guides = threshold === null ? [] : [[threshold, y.ticks[0], threshold, 1]];
  chart(box, { x: linearAxis("Threshold", 0, 1, (value) => value.toFixed(1)), y, guides, series });
}

function openCategory(category) {
  chooseCategory(category);
  byId("category").scrollIntoView({ block: "center" });
}

byId("search").oninput = byId("level").onchange = () => {
  const found = listCategories();
  if (found.length && !found.includes(chosen)) chooseCategory(found[0]);
};
chooseCategory(listCategories()[0]);
