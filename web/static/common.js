// Shared by the pages that give verdicts. Text reaches the page only through `element`.

export const $ = (selector) => document.querySelector(selector);
export const number = (value) => value.toLocaleString("en");

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter((child) => child));
  return made;
}

export const quiet = (text) => element("span", { className: "quiet" }, text);

export async function api(path, body) {
  const options = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const response = await fetch(`${location.origin}/api/${path}`, options).catch(() => {
    throw new Error("The server cannot be reached. Try again.");
  });
  if (!response.ok) {
    const { detail } = await response.json().catch(() => ({}));
    throw new Error(detail ?? `The server answered ${response.status}.`);
  }
  return response.json();
}

export function say(text, isProblem = false) {
  Object.assign($("#message"), { textContent: text, className: isProblem ? "problem" : "" });
}

let busy = false;

// One action at a time: a key pressed meanwhile would answer a part that nobody has seen.
export async function act(action) {
  if (busy) return;
  busy = true;
  document.body.ariaBusy = "true";
  try {
    await action();
  } catch (error) {
    say(error.message, true);
  } finally {
    busy = false;
    document.body.ariaBusy = "false";
  }
}

// Resolves to the reply, or to null if the dialog is dismissed.
export function ask(question, suggestion = "") {
  const dialog = $("#ask");
  $("#question").textContent = question;
  $("#reply").value = suggestion;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      document.activeElement.blur();
      resolve(dialog.returnValue ? $("#reply").value.trim() : null);
    };
  });
}

export async function reviewer(change = false) {
  while (change || !localStorage.reviewer) {
    const name = await ask("Your name, which is kept with your answers", localStorage.reviewer);
    if (name) localStorage.reviewer = name;
    change = false;
  }
  return ($("#who").textContent = localStorage.reviewer);
}

export function path(category) {
  const cut = category.lastIndexOf(" > ");
  const above = cut < 0 ? "" : category.slice(0, cut + 3).replaceAll(" > ", " › ");
  const name = element("b", {}, category.slice(above.length));
  return element("span", { className: "path" }, quiet(above), name);
}

export function showPart(part) {
  const title = part.description || part.mpn || part.manufacturer || "No description";
  const facts = [
    ["Part number", part.mpn],
    ["Maker", part.manufacturer],
    ...Object.entries(part.fields ?? {}),
    ["Id", part.id],
    ["Source", part.source],
  ].filter(([, value]) => value !== null && value !== "");
  const fact = ([name, value]) =>
    element("span", {}, quiet(name), typeof value === "string" ? value : JSON.stringify(value));
  $("#part").replaceChildren(
    element("h1", {}, title),
    element("div", { className: "facts" }, ...facts.map(fact)),
  );
  $("#part").scrollTop = 0;
}

// Calls `handle` with each key that is meant as a command. A key held down counts once.
export function onCommandKey(handle) {
  document.addEventListener("keydown", (event) => {
    const isTyping = event.target.matches("input:not([type=checkbox])") || $("#ask").open;
    const isPressing = event.key === "Enter" && event.target.matches("button, a");
    if (isTyping || isPressing || event.repeat || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "/") $("#find").focus();
    else if (!handle(event.key.toLowerCase())) return;
    event.preventDefault();
  });
}

// A clicked button must not keep the focus, or Enter would press it again on the next part.
document.addEventListener("click", (event) => event.detail && event.target.closest("button")?.blur());
