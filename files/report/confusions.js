// The confusion matrix of one branch at a time, and that branch's most frequent mistakes.

const MOST_LINES = 20;
const MOST_MISTAKES = 50;
const roots = categories.filter((category) => category.parent < 0);
const REST = { leaf: "Others here" };
const HERE = { leaf: "Ends here" };
const ELSEWHERE = { leaf: "Another branch" };
const UNKNOWN_LABEL = { leaf: "Unknown label" };
const NO_ANSWER = { leaf: "No answer" };

// The child of `branch` that holds a category. The whole taxonomy is the branch `undefined`.
function placeOf(index, branch, missing) {
  if (index < 0) return missing;
  if (categories[index] === branch) return HERE;
  let category = categories[index];
  while (category && categories[category.parent] !== branch) category = categories[category.parent];
  return category ?? ELSEWHERE;
}

function tally(branch) {
  const pairs = report.confusions
    .map(([label, predicted, rows]) => ({
      label,
      predicted,
      rows,
      row: placeOf(label, branch, branch ? ELSEWHERE : UNKNOWN_LABEL),
      column: placeOf(predicted, branch, NO_ANSWER),
    }))
    .filter((pair) => pair.row !== ELSEWHERE);
  // Where a branch has too many children to read, keep those with the most mistakes.
  const mistakes = new Map();
  for (const { row, column, rows } of pairs) {
    for (const place of [row, column]) mistakes.set(place, (mistakes.get(place) ?? 0) + (row === column ? 0 : rows));
  }
  const children = (branch?.children ?? roots).filter((child) => mistakes.has(child));
  const worst = new Set(children.toSorted((a, b) => mistakes.get(b) - mistakes.get(a)).slice(0, MOST_LINES));
  const shown = (place) => (place.name && !worst.has(place) ? REST : place);
  const cells = new Map();
  for (const pair of pairs) {
    const [row, column] = [shown(pair.row), shown(pair.column)];
    if (!cells.has(row)) cells.set(row, new Map());
    cells.get(row).set(column, (cells.get(row).get(column) ?? 0) + pair.rows);
  }
  const places = [...children.filter((child) => worst.has(child)), HERE, REST, ELSEWHERE, UNKNOWN_LABEL, NO_ANSWER];
  const used = (place) => [...cells.values()].some((row) => row.has(place));
  return {
    pairs,
    cells,
    rows: places.filter((place) => place.name || cells.has(place)),
    columns: places.filter((place) => place.name || used(place)),
  };
}

function placeName(place) {
  if (!place.name) return html("em", {}, place.leaf);
  const inner = place.children.length > 0;
  const onclick = () => (inner ? showBranch(place) : openCategory(place));
  return html("button", { class: inner ? "link" : null, title: place.name, onclick }, place.leaf);
}

function matrixCell(row, column, cells) {
  const rows = cells?.get(column);
  if (!rows) return html("td");
  const share = rows / sum([...cells.values()]);
  const colour = row !== column ? "orange" : row === REST ? "soft" : "blue";
  // The square root keeps a one-in-a-hundred mistake visible.
  const strength = 10 + 50 * Math.sqrt(share);
  const tip = `Labelled ${row.leaf}\nPredicted ${column.leaf}\n${count(rows)} parts, ${percent(share)} of the row`;
  return html("td", {
    style: `background: color-mix(in srgb, var(--${colour}) ${strength}%, var(--card))`,
    onpointermove: (event) => showTip(event, tip),
    onpointerleave: hideTip,
  }, count(rows));
}

function showTrail(branch) {
  const trail = [];
  for (let step = branch; step; step = categories[step.parent]) trail.unshift(step);
  byId("trail").replaceChildren(...[undefined, ...trail].flatMap((step) => {
    const name = step?.leaf ?? "All categories";
    return step === branch ? [name] : [html("button", { class: "link", onclick: () => showBranch(step) }, name), " › "];
  }));
}

function showMistakes(branch, pairs) {
  const wrong = pairs.filter((pair) => pair.label !== pair.predicted || pair.label < 0);
  const side = (index, missing) => html("td", {}, index < 0
    ? html("em", {}, missing.leaf)
    : html("button", { onclick: () => openCategory(categories[index]) }, pathOf(categories[index])));
  byId("mistakes-title").textContent =
    `${wrong.length ? "Most frequent mistakes" : "No mistakes"}${branch ? ` in ${branch.leaf}` : ""}`;
  byId("mistakes").hidden = !wrong.length;
  byId("mistakes").replaceChildren(
    html("thead", {}, html("tr", {}, ["Label", "Predicted", "Parts"].map((title) => html("th", {}, title)))),
    html("tbody", {}, wrong.slice(0, MOST_MISTAKES).map((pair) =>
      html("tr", {}, side(pair.label, UNKNOWN_LABEL), side(pair.predicted, NO_ANSWER), html("td", {}, count(pair.rows))))),
  );
}

function showBranch(branch) {
  const { pairs, cells, rows, columns } = tally(branch);
  showTrail(branch);
  showMistakes(branch, pairs);
  byId("matrix").replaceChildren(
    html("thead", {}, html("tr", {}, html("th"), columns.map((place) => html("th", { scope: "col" }, placeName(place))))),
    html("tbody", {}, rows.map((row) => html("tr", {},
      html("th", { scope: "row" }, placeName(row)),
      columns.map((column) => matrixCell(row, column, cells.get(row)))))),
  );
}

showBranch(undefined);
