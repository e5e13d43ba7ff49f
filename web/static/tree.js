// The taxonomy as a tree, which becomes a list of matches while something is typed.

import { $, api, element } from "./common.js";

const MOST_MATCHES = 100;
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

export class Tree {
  nodes = [];
  opened = new Set();
  shown = [];
  place = 0;
  loadedAt = 0;

  constructor(choose) {
    this.choose = choose;
    this.input = $("#find");
    this.input.oninput = () => this.draw();
    this.input.onkeydown = (event) => this.press(event);
    $("#tree").onmousedown = (event) => event.preventDefault();
  }

  // The taxonomy can change while the page is open.
  async refresh() {
    if (Date.now() - this.loadedAt > 60_000 || !this.nodes.length) await this.load();
  }

  async load() {
    const categories = await api("taxonomy");
    this.loadedAt = Date.now();
    this.nodes = categories.map(({ id, path }, index) => ({
      id,
      path,
      name: path.join(" > "),
      own: fold(path.at(-1)),
      whole: fold(path.join(" > ")),
      isBranch: categories[index + 1]?.path.length > path.length,
    }));
    this.draw();
  }

  // Clears the search, and opens only the branch that leads to this category.
  reset(name = "") {
    const leads = (node) => node.isBranch && `${name} > `.startsWith(`${node.name} > `);
    this.opened = new Set(this.nodes.filter(leads).map((node) => node.id));
    this.input.value = "";
    this.input.blur();
    this.draw(Math.max(this.visible().findIndex((node) => node.name === name), 0), "center");
  }

  visible() {
    let closedAt = Infinity;
    return this.nodes.filter((node) => {
      if (node.path.length > closedAt) return false;
      closedAt = this.opened.has(node.id) ? Infinity : node.path.length;
      return true;
    });
  }

  // Every word must be in the path. Words in a category's own name count most.
  matching(words) {
    const fit = ({ own }, word) => own.includes(word) + ` ${own}`.includes(` ${word}`);
    return this.nodes
      .filter((node) => words.every((word) => node.whole.includes(word)))
      .map((node) => [words.reduce((sum, word) => sum + fit(node, word), 0), node])
      .sort(([a, one], [b, other]) => b - a || one.isBranch - other.isBranch || one.own.length - other.own.length)
      .slice(0, MOST_MATCHES)
      .map(([, node]) => node);
  }

  // What each word matches alone, the most telling word first.
  matchingAny(words) {
    const each = words.map((word) => this.matching([word])).sort((a, b) => a.length - b.length);
    return [...new Set(each.flat())].slice(0, MOST_MATCHES);
  }

  draw(place, block = "nearest") {
    const words = fold(this.input.value).split(/\s+/).filter(Boolean);
    this.shown = words.length ? this.matching(words) : this.visible();
    const isPartial = !this.shown.length;
    if (isPartial) this.shown = this.matchingAny(words);
    // Enter must not take a partial match that nobody has looked at.
    this.place = Math.min(place ?? (isPartial ? -1 : 0), this.shown.length - 1);
    const rows = this.shown.map((node, index) => this.row(node, index, words.length > 0));
    const list = $("#tree");
    const note = rows.length ? "No category has every word." : "No category matches.";
    list.replaceChildren(...(isPartial ? [element("small", {}, note)] : []), ...rows);
    rows[this.place]?.scrollIntoView({ block, container: "nearest" });
  }

  row(node, index, isMatch) {
    const above = isMatch && element("small", {}, node.path.slice(0, -1).join(" › "));
    const twist = node.isBranch ? (this.opened.has(node.id) && !isMatch ? "▾" : "▸") : "";
    const parentOnly = (event) => {
      event.stopPropagation();
      this.choose(node);
    };
    const row = element(
      "div",
      {
        role: "option",
        ariaSelected: String(index === this.place),
        onclick: () => (node.isBranch ? this.toggle(node, isMatch) : this.choose(node)),
      },
      element("span", { className: "twist" }, twist),
      element("span", { className: "name" }, node.path.at(-1), above),
      node.isBranch && element("button", { tabIndex: -1, onclick: parentOnly }, "Parent only"),
    );
    if (!isMatch) row.style.marginLeft = `${node.path.length - 1}rem`;
    return row;
  }

  toggle(node, isMatch) {
    if (isMatch) return this.reset(node.name);
    if (!this.opened.delete(node.id)) this.opened.add(node.id);
    this.draw(this.shown.indexOf(node));
  }

  press(event) {
    // An input method's Enter picks a word, not a category. Safari marks it only by this code.
    if (event.isComposing || event.keyCode === 229) return;
    const node = this.shown[this.place];
    const isOpen = this.opened.has(node?.id);
    const canTwist = node?.isBranch && !this.input.value;
    if (event.key === "ArrowDown") this.draw(this.place + 1);
    else if (event.key === "ArrowUp") this.draw(Math.max(this.place - 1, 0));
    else if (canTwist && event.key === (isOpen ? "ArrowLeft" : "ArrowRight")) this.toggle(node);
    else if (event.key === "Enter" && node && !event.repeat) this.choose(node);
    else if (event.key === "Escape") this.reset();
    else return;
    event.preventDefault();
  }
}
