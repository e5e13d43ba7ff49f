// The map of the groups, the chosen group's members, and the tables of groups.

const groups = report.groups;
const grouped = report.rows - report.ungrouped;
const TINTS = ["#3b7ddd", "#1f9e77", "#d9822b", "#9a6ad6", "#d6558a", "#2aa3b8", "#a39a1f", "#8492a6"];
const MAP_SCALE = 500;

const tintOf = (group) =>
  group.gap ? (group.gap.likely ? "var(--orange)" : "var(--soft)") : TINTS[group.region];
const lastLevel = (category) => category.split(" > ").at(-1);
const numbered = (number) => groups[number - 1];

function groupsHolding(share) {
  let largest = 0;
  for (let rows = 0; rows < share * grouped; largest += 1) rows += groups[largest].rows;
  return count(largest);
}

// As many of the group's words as fit in its bubble, at a size that can be read.
function caption(group, radius) {
  const words = group.name.split(", ");
  for (let lines = words.length; lines > 0; lines -= 1) {
    const shown = words.slice(0, lines);
    const width = 0.56 * Math.max(...shown.map((word) => word.length));
    const size = Math.min(17, (1.9 * radius) / Math.hypot(width, 1.1 * lines));
    if (size < (lines > 1 ? 9.5 : 7.5)) continue;
    return shown.map((word, line) => svg("text", {
      y: size * (1.1 * (line - (lines - 1) / 2) + 0.35),
      "text-anchor": "middle",
      style: `font-size: ${size}px; font-weight: ${line ? 400 : 600}`,
    }, word));
  }
  return [];
}

const bubbles = groups.map((group) => svg("g", {
  transform: `translate(${MAP_SCALE * group.x} ${MAP_SCALE * group.y})`,
  style: `--tint: ${tintOf(group)}`,
  onclick: () => choose(group),
  onpointermove: (event) => showTip(event, `${group.number}. ${group.name}\n${count(group.rows)} rows\n${group.typical[0].text}`),
  onpointerleave: hideTip,
}, svg("circle", { r: MAP_SCALE * group.radius }), caption(group, MAP_SCALE * group.radius)));

function choose(group) {
  bubbles.forEach((bubble, index) => {
    bubble.classList.toggle("chosen", groups[index] === group);
    bubble.classList.toggle("near", group.nearest.includes(index + 1));
  });
  for (const row of document.querySelectorAll("[data-group]")) {
    row.classList.toggle("chosen", +row.dataset.group === group.number);
  }
  const list = (title, pairs) => pairs.length
    ? [html("h4", {}, title), html("ul", {}, pairs.map((pair) => html("li", {}, pair.map((text) => html("span", {}, text)))))]
    : [];
  const members = (some) => some.map((member) => [member.text, member.repeats > 1 ? `${count(member.repeats)} alike` : ""]);
  const guesses = group.guesses.map((guess) => [guess.category, group.gap ? percent(guess.score, 0) : ""]);
  byId("group").replaceChildren(
    html("h3", {}, html("i", { class: "key", style: `background: ${tintOf(group)}` }), group.name),
    html("p", {}, `Group ${group.number} · ${count(group.rows)} rows · ${percent(group.rows / grouped)} of all · tightness ${group.tightness.toFixed(2)}`),
    ...list("Typical members", members(group.typical)),
    ...list("Odd members", members(group.odd)),
    ...list(group.gap ? "The model's guesses" : "Suggestions", guesses),
    html("h4", {}, group.nearest.length ? "Nearest groups" : ""),
    ...group.nearest.map(numbered).map((other) => html("button", { class: "chip", onclick: () => choose(other) }, other.name)),
  );
}

// A column is [title, the text for a group, whether it is words rather than a figure].
function listGroups(table, some, columns) {
  const kind = (isWords) => ({ class: isWords ? "words" : null });
  const open = (group) => {
    choose(group);
    byId("explore").scrollIntoView({ behavior: "smooth" });
  };
  table.replaceChildren(
    html("thead", {}, html("tr", {}, html("th", {}, "Group"), html("th", kind(true), "Name"),
      columns.map(([title, , isWords]) => html("th", kind(isWords), title)))),
    html("tbody", {}, some.map((group) => html("tr", { "data-group": group.number, onclick: () => open(group) },
      html("td", {}, group.number),
      html("td", kind(true), html("button", {}, html("i", { class: "key", style: `background: ${tintOf(group)}` }), group.name)),
      columns.map(([, text, isWords]) => html("td", kind(isWords), text(group)))))),
  );
}

const ROWS = ["Rows", (group) => count(group.rows)];
const TYPICAL = ["Most typical member", (group) => group.typical[0].text, true];
const GUESS = [groups[0].gap ? "Best guess" : "Suggestion", (group) => lastLevel(group.guesses[0]?.category ?? ""), true];
const ODD = ["Oddest member", (group) => group.odd[0]?.text ?? "", true];

function searchGroups() {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  const matches = groups.map((group) => {
    const members = [...group.typical, ...group.odd].map((member) => member.text);
    const text = [group.name, ...members].join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  });
  const found = groups.filter((_, index) => matches[index]);
  bubbles.forEach((bubble, index) => bubble.classList.toggle("faded", !matches[index]));
  listGroups(byId("group-table"), found, [ROWS, TYPICAL, groups.some((group) => group.guesses.length) ? GUESS : ODD]);
  byId("group-count").textContent = `${count(found.length)} of ${count(groups.length)} groups, largest first.`;
  if (found.length) choose(found[0]);
}

byId("half").textContent = groupsHolding(0.5);
byId("most").textContent = groupsHolding(0.9);
byId("map").append(svg("svg", {
  viewBox: `-3 -3 ${1.6 * MAP_SCALE + 6} ${MAP_SCALE + 6}`, role: "img", "aria-label": "A map of the groups",
}, bubbles));
if (byId("gap-table")) {
  listGroups(byId("gap-table"), groups.filter((group) => group.gap.likely), [
    ROWS,
    TYPICAL,
    ["Accepted as far as", (group) => group.gap.parent, true],
    GUESS,
    ["Unexplained", (group) => percent(group.gap.unexplained, 0)],
  ]);
}
byId("search").oninput = searchGroups;
searchGroups();
