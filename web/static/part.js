// One stored part: its category, who decided it, and a way to correct it.

import { $, act, api, element, onCommandKey, path, quiet, reviewer, say, showPart } from "./common.js";
import { Tree } from "./tree.js";

const asked = new URLSearchParams(location.search);
const key = { id: asked.get("id"), source: asked.get("source") ?? "" };
const tree = new Tree((node) => act(() => correct(node)));

async function show() {
  const stored = await api(`part?${new URLSearchParams(key)}`);
  const { category, status, confidence } = stored;
  const by = stored.reviewer ?? `the model, ${Math.floor(100 * confidence)}% sure of its best guess`;
  showPart(stored.part);
  $("#decision").replaceChildren(path(category ?? "No category"), quiet(` · ${status}, by ${by}`));
  $("#verdicts").replaceChildren(...stored.verdicts.map(verdictRow));
  $("#stored").hidden = false;
  tree.reset(category ?? "");
}

function verdictRow(verdict) {
  const said = [verdict.category ?? verdict.answer.replaceAll("_", " "), verdict.note].filter(Boolean).join(": ");
  const button = !verdict.undone && element("button", { onclick: () => act(() => undo(verdict)) }, "Undo");
  const cells = [new Date(verdict.decided_at).toLocaleString(), verdict.reviewer, said, button];
  return element("tr", { className: verdict.undone ? "undone" : "" }, ...cells.map((cell) => element("td", {}, cell)));
}

async function report({ refusal }, done) {
  say(refusal ?? done, Boolean(refusal));
  await show();
}

async function correct(node) {
  if ($("#stored").hidden) return say("Look up a part first.", true);
  const result = await api("corrections", { ...key, category: node.id, reviewer: await reviewer() });
  await report(result, `Corrected to ${node.name}`);
}

async function undo({ review_id, verdict_id }) {
  const verdict = { review_id, reviewer: await reviewer(), answer: "undo", undoes: verdict_id };
  await report((await api("verdicts", [verdict]))[0], "Undone");
}

onCommandKey(() => false);
$("#who").textContent = localStorage.reviewer ?? "Your name";
$("#who").onclick = () => act(() => reviewer(true));
act(async () => {
  await tree.load();
  if (key.id) await show();
});
