// The review page: one request at a time, answered from the keyboard.

import { $, act, api, ask, element, number, onCommandKey, path, quiet, reviewer, say, showPart } from "./common.js";
import { Tree } from "./tree.js";

const REASONS = {
  low_confidence: "The model is not sure enough",
  unfamiliar: "The model has seen little wording like this",
  no_text: "The part has no usable text",
  too_few_examples: "The model has too few examples of this category",
  retired_category: "Its category has been retired",
};
const AUDIT = "Audit: a random check. The choices are in alphabetical order, and all may be wrong.";
const FIRST_PRECEDENT_KEY = 6;
const MOST_UNDOS = 50;

const tree = new Tree((node) => act(() => answer({ category: node.id }, node.name)));
const history = JSON.parse(sessionStorage.history ?? "[]");
let item = null;
let answered = Number(sessionStorage.answered ?? 0);

async function advance(reviewId = null) {
  item = null;
  const turn = { reviewer: await reviewer(), review_id: reviewId };
  const [offer] = await Promise.all([api("review/next", turn), tree.refresh()]).catch((error) => {
    $("#item").hidden = true;
    throw error;
  });
  item = offer.item;
  const { uncertain, audit } = offer.open;
  $("#counts").textContent = `${number(uncertain)} uncertain · ${number(audit)} audits · ${number(answered)} answered here`;
  $("#finished").hidden = Boolean(item);
  $("#item").hidden = !item;
  tree.reset(item?.request.accepted);
  if (item) show();
}

function choice(key, ...content) {
  const button = element("button", { className: "choice" }, element("kbd", {}, String(key)), ...content);
  button.dataset.key = key;
  return button;
}

function show() {
  const { request, precedents, alike } = item;
  const isAudit = request.kind === "audit";
  $("#reason").textContent = isAudit ? AUDIT : (REASONS[request.reason] ?? "");
  $("#reason").classList.toggle("audit", isAudit);
  showPart(request.part);
  $("#candidates").replaceChildren(...request.candidates.map(candidateRow));
  $("#parent").textContent = `Parent only${request.accepted ? `: ${request.accepted.split(" > ").at(-1)}` : "…"}`;
  $("#precedents").hidden = !precedents.length;
  $("#precedents div").replaceChildren(...precedents.map(precedentRow));
  $("#group").hidden = !alike.length;
  $("#alike").replaceChildren(...alike.map(alikeRow));
  $("#alike").scrollTop = 0;
  describeGroup();
}

function candidateRow({ category, probability }, index) {
  if (probability === undefined) return choice(index + 1, path(category));
  const percent = probability < 0.005 ? "<1" : Math.min(Math.round(100 * probability), 99);
  const share = element("span", { className: "share quiet" }, `${percent}%`);
  return choice(index + 1, path(category), element("meter", { value: probability }), share);
}

function precedentRow({ category, description, mpn, manufacturer, reviewer }, index) {
  const line = (className, text) => element("span", { className, title: text }, text);
  const origin = [mpn, manufacturer, reviewer && `answered by ${reviewer}`].filter(Boolean).join(" · ");
  const name = element("b", { className: "line", title: category }, category.split(" > ").slice(-2).reverse().join(" ‹ "));
  const text = element("span", {}, name, line("line", description ?? ""), line("line quiet", origin));
  return choice(FIRST_PRECEDENT_KEY + index, text);
}

function alikeRow({ id, mpn, description, near_identical }) {
  const box = element("input", { type: "checkbox", onchange: describeGroup });
  const text = near_identical ? description : quiet(description ?? "");
  return element("label", { className: "line", title: description ?? "" }, box, element("code", {}, mpn ?? id), text);
}

const boxes = () => [...document.querySelectorAll("#alike input")];
const ticked = () => boxes().flatMap((box, index) => (box.checked ? [item.alike[index]] : []));

function describeGroup() {
  const count = ticked().length;
  const same = item.alike.filter((each) => each.near_identical).length;
  $("#group").classList.toggle("on", count > 0);
  $("#group h2").textContent = count
    ? `Your answer will also go to ${count} ticked`
    : "Give the same answer to similar open parts";
  $("#tick-same").textContent = `${same} near-identical`;
  $("#tick-same").parentElement.hidden = !same;
  $("#tick-all").textContent = `All ${item.alike.length} of this series`;
  $("#tick-all").parentElement.hidden = same === item.alike.length;
}

// Ticks exactly those that fit, or clears them if that is how they already are.
function tick(fits) {
  const all = boxes();
  const isDone = item.alike.every((each, index) => all[index].checked === fits(each));
  item.alike.forEach((each, index) => (all[index].checked = !isDone && fits(each)));
  describeGroup();
}

function remember(step) {
  if (step) history.push(step);
  history.splice(0, history.length - MOST_UNDOS);
  Object.assign(sessionStorage, { history: JSON.stringify(history), answered });
}

async function answer(said, label) {
  if (!item) return;
  const { review_id, part } = item.request;
  const members = [review_id, ...ticked().map((each) => each.review_id)];
  const group_id = members.length > 1 ? crypto.getRandomValues(new Uint32Array(4)).join("-") : null;
  const by = await reviewer();
  const results = await api("verdicts", members.map((id) => ({ ...said, review_id: id, reviewer: by, group_id })));
  const given = results.flatMap(({ refusal, verdict_id }, index) => (refusal ? [] : [[members[index], verdict_id]]));
  const name = `${part.mpn || part.id}${given.length > 1 ? ` and ${given.length - 1} more` : ""}`;
  const [{ refusal, outcome }] = results;
  if (given.length) {
    answered += given.length;
    remember({ review_id, given, name });
  }
  if (refusal) say(given.length ? `${refusal} Your answer went to the other ${given.length}.` : refusal, true);
  else if (outcome === "text_changed") say(`${name} has changed meanwhile, so your answer is kept for its old text only.`, true);
  else say(`${name} → ${label}`);
  if (outcome.endsWith("_category")) await tree.load();
  await advance();
}

async function skip() {
  const { review_id, part } = item.request;
  await api("review/skip", { reviewer: await reviewer(), review_id });
  remember({ review_id, given: [], name: part.mpn || part.id });
  say(`Skipped ${part.mpn || part.id}`);
  await advance();
}

async function undo() {
  if (!history.length) return say("There is nothing to undo.");
  const { review_id, given, name } = history.at(-1);
  const by = await reviewer();
  if (given.length) {
    await api("verdicts", given.map(([id, undoes]) => ({ review_id: id, reviewer: by, answer: "undo", undoes })));
  } else {
    await api("review/unskip", { reviewer: by, review_id });
  }
  history.pop();
  answered -= given.length;
  remember();
  say(`Undone: ${name}`);
  await advance(review_id);
}

async function proposeCategory() {
  const parent = item.request.accepted;
  const note = await ask("Which category is missing?", parent ? `${parent} > ` : "");
  if (note) await answer({ answer: "new_category", note }, `new category: ${note}`);
}

function parentOnly() {
  const { accepted } = item.request;
  if (accepted) return answer({ answer: "parent_only", category: accepted }, `${accepted} (parent only)`);
  say("Choose the parent in the tree.");
  $("#find").focus();
}

function command(key) {
  if (key === "u" || key === "z") return undo;
  if (!item) return null;
  if (key === "enter" && item.request.kind !== "audit") key = "1";
  const candidate = item.request.candidates[key - 1];
  const chosen = candidate ?? item.precedents[key - FIRST_PRECEDENT_KEY];
  // The model predicts only whole labels, even where one ends on a branch.
  if (chosen) return () => answer({ category: chosen.category_id, answer: candidate && "category" }, chosen.category);
  return {
    p: parentOnly,
    i: () => answer({ answer: "not_enough_information" }, "not enough information"),
    n: proposeCategory,
    s: skip,
    g: () => tick((each) => each.near_identical),
    a: () => tick(() => true),
  }[key];
}

function press(key) {
  const action = command(key);
  if (action) act(action);
  return Boolean(action);
}

onCommandKey(press);
document.addEventListener("click", (event) => {
  const key = event.target.closest("[data-key]")?.dataset.key;
  if (key) press(key);
});
$("#who").onclick = () => act(() => reviewer(true).then(() => advance()));
$("#unskip").onclick = () =>
  act(async () => {
    await api("review/unskip", { reviewer: await reviewer() });
    await advance();
  });

act(advance);

// Asking again keeps the claim on what is shown. With nothing shown, it finds new work.
async function checkIn() {
  if (document.hidden || !localStorage.reviewer) return;
  const turn = { reviewer: localStorage.reviewer, review_id: item?.request.review_id };
  const offer = await api("review/next", turn).catch(() => null);
  if (offer && !item && (offer.item || $("#finished").hidden)) act(advance);
}
setInterval(() => item || checkIn(), 5_000);
setInterval(() => item && checkIn(), 240_000);
