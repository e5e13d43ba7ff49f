// One tier's decision tree: its picture, its rules and its grid search.

const BOX = { width: 268, height: 98, across: 42, down: 8 };
const LEVELS_DRAWN = 3;
const RULES_LISTED = 300;
const chosenTier = () => report.tiers[byId("tier").value];
const headings = (...titles) => html("thead", {}, html("tr", {}, titles.map((title) => html("th", {}, title))));

// `trail` has the nodes that have been at the left edge, the present one last.
function drawTree(trail) {
  const { nodes } = chosenTier();
  const root = nodes[trail.at(-1)];
  const boxes = [], links = [];
  let lines = 0, deepest = 0;

  function place(index, level) {
    const node = nodes[index];
    const children = level < LEVELS_DRAWN ? node.children : [];
    const tops = children.map((child) => place(child, level + 1));
    const top = tops.length ? sum(tops) / tops.length : lines++ * (BOX.height + BOX.down);
    const left = level * (BOX.width + BOX.across);
    deepest = Math.max(deepest, level);
    children.forEach((child, at) => {
      const from = left + BOX.width, middle = from + BOX.across / 2;
      const [start, end] = [top, tops[at]].map((y) => y + BOX.height / 2);
      links.push(svg("path", {
        d: `M${from} ${start}C${middle} ${start} ${middle} ${end} ${from + BOX.across} ${end}`,
        "stroke-width": 1.5 + (22 * nodes[child].rows) / root.rows,
      }));
    });
    const more = node.rules > 1 && !children.length ? ` · ${count(node.rules)} rules →` : "";
    boxes.unshift(html("button", {
      class: node.rules > 1 ? "box" : "box final",
      style: `left: ${left}px; top: ${top}px; width: ${BOX.width}px; height: ${BOX.height}px`,
      title: `${node.answer}\n→ ${node.category}`,
      disabled: level && node.children.length ? null : "",
      onclick: () => drawTree([...trail, index]),
    },
    html("span", { class: "answer" }, node.answer),
    html("b", {}, lastLevel(node.category)),
    html("span", { class: "above" }, `${percent(node.right, 0)} of ${count(node.rows)} rows${more}`)));
    return top;
  }

  place(trail.at(-1), 0);
  byId("tree").style.height = `${lines * (BOX.height + BOX.down)}px`;
  byId("tree").style.width = `${deepest * (BOX.width + BOX.across) + BOX.width}px`;
  byId("tree").replaceChildren(svg("svg", { "aria-hidden": "true" }, links), ...boxes);
  byId("tree-back").hidden = trail.length === 1;
  byId("tree-back").onclick = () => drawTree(trail.slice(0, -1));
}

function listRules() {
  const { rules } = chosenTier();
  const query = byId("rule-search").value.trim().toLowerCase();
  // Digits that number no group, such as 0805, are text.
  const group = groups.find(({ number }) => String(number) === query);
  const found = rules.filter((rule) =>
    group ? rule.groups.includes(group.number) : rule.sentence.toLowerCase().includes(query));
  const listed = found.slice(0, RULES_LISTED);
  byId("rule-table").replaceChildren(
    headings("Rule", "Rows", "Right"),
    html("tbody", {}, listed.map((rule) => html("tr", {},
      html("td", {}, rule.sentence.slice(0, -rule.category.length - 1), html("b", {}, rule.category), "."),
      html("td", {}, count(rule.rows)),
      html("td", { class: rule.right < 0.5 ? "weak" : null }, percent(rule.right, 0))))),
  );
  byId("rule-count").textContent = `${count(listed.length)} of ${count(rules.length)} rules; rules.csv has them all. ` +
    "Their figures are from the rows that the tree learned from, so they flatter it.";
}

function showTier() {
  const { grid, settings } = chosenTier();
  drawTree([0]);
  listRules();
  byId("grid").replaceChildren(
    headings("Asks about", "Most rules", "Fewest rows in a rule", "Accuracy"),
    html("tbody", {}, grid.map(([tried, accuracy]) =>
      html("tr", { class: JSON.stringify(tried) === JSON.stringify(settings) ? "chosen" : null },
        [tried.subgroups ? "Groups and subgroups" : "Whole groups", count(tried.most_leaves), tried.fewest_rows, percent(accuracy)]
          .map((text) => html("td", {}, text))))),
  );
}

if (report.tiers.length) {
  byId("tier").onchange = showTier;
  byId("rule-search").oninput = listRules;
  showTier();
}
