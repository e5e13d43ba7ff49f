// Elements and charts. Text only ever enters the page as text nodes, never as markup.

const report = JSON.parse(document.getElementById("figures").textContent);
const byId = (id) => document.getElementById(id);
const count = (number) => number.toLocaleString("en");
const percent = (share, digits = 1) => (share === null ? "–" : `${(100 * share).toFixed(digits)}%`);
const decimal = (share) => (share === null ? "–" : share.toFixed(3));
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else if (value !== null) node.setAttribute(name, value);
  }
  node.append(...children.flat());
  return node;
}
const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function showTip(event, text) {
  const tip = byId("tip");
  tip.hidden = !text;
  tip.textContent = text;
  tip.style.left = `${Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20)}px`;
  tip.style.top = `${Math.min(event.clientY + 14, innerHeight - tip.offsetHeight - 8)}px`;
}
const hideTip = (event) => showTip(event, "");

function linearAxis(title, low, high, format) {
  const rough = (high - low) / 5 || 1;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough * 0.999);
  const first = Math.floor(low / step + 1e-6);
  const steps = Math.max(1, Math.ceil(high / step - 1e-6) - first);
  const ticks = Array.from({ length: steps + 1 }, (_, index) => (first + index) * step);
  return { title, ticks, format, at: (value) => (value - ticks[0]) / (steps * step) };
}

const shareAxis = (title, low = 0, high = 1) =>
  linearAxis(title, low, high, (share) => `${+(100 * share).toFixed(2)}%`);

function logAxis(title, low, high) {
  const first = Math.floor(Math.log10(Math.max(low, 1)));
  const steps = Math.max(1, Math.ceil(Math.log10(Math.max(high, 1))) - first);
  const ticks = Array.from({ length: steps + 1 }, (_, index) => 10 ** (first + index));
  const at = (value) => (Math.log10(Math.max(value, 1)) - first) / steps;
  return { title, ticks, format: (tick) => tick.toLocaleString("en", { notation: "compact" }), at };
}

// A series is {name, colour, points, line, radius, opacity}; a point is {x, y, tip, low, high, open}.
// A guide is a dashed line [x1, y1, x2, y2]. The chart is drawn again whenever its box changes width.
function chart(box, spec) {
  let width = 0;
  new ResizeObserver(() => {
    if (!box.clientWidth || box.clientWidth === width) return;
    width = box.clientWidth;
    const legend = spec.series.filter((series) => series.name).map((series) =>
      html("span", {}, html("i", { class: "key", style: `background: var(--${series.colour})` }), series.name));
    box.replaceChildren(plot(width, spec), html("div", { class: "legend" }, legend));
  }).observe(box);
  box.style.minHeight = "324px";
}

function plot(width, { x, y, series, guides = [] }) {
  const height = 300, left = 66, right = width - 26, top = 10, bottom = height - 44;
  const across = (value) => left + x.at(value) * (right - left);
  const down = (value) => bottom - y.at(value) * (bottom - top);
  const line = (x1, y1, x2, y2, more) => svg("line", { x1, y1, x2, y2, ...more });
  const label = (text, at, anchor = "middle") => svg("text", { ...at, "text-anchor": anchor }, text);
  const image = svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `${y.title} against ${x.title}` });

  for (const tick of x.ticks) image.append(label(x.format(tick), { x: across(tick), y: bottom + 18 }));
  for (const tick of y.ticks) {
    image.append(line(left, down(tick), right, down(tick), { class: "grid" }));
    image.append(label(y.format(tick), { x: left - 8, y: down(tick) + 4 }, "end"));
  }
  image.append(label(x.title, { x: (left + right) / 2, y: height - 6 }));
  image.append(label(y.title, { transform: `translate(11 ${(top + bottom) / 2}) rotate(-90)` }));
  for (const [x1, y1, x2, y2] of guides) {
    image.append(line(across(x1), down(y1), across(x2), down(y2), { class: "guide" }));
  }
  for (const { colour, points, line: joined, radius, opacity = 1 } of series) {
    const paint = `var(--${colour})`;
    const corners = points.map((point) => `${across(point.x)},${down(point.y)}`).join(" ");
    if (joined) image.append(svg("polyline", { points: corners, fill: "none", stroke: paint, "stroke-width": 2, "stroke-linejoin": "round" }));
    for (const point of radius ? points : []) {
      const cx = across(point.x);
      if (point.low !== undefined) image.append(line(cx, down(point.low), cx, down(point.high), { stroke: paint }));
      image.append(svg("circle", { cx, cy: down(point.y), r: radius, fill: paint, opacity }));
    }
  }

  const points = series.flatMap((one) => one.points);
  const ring = svg("circle", { r: 0, fill: "none", stroke: "var(--ink)", "stroke-width": 1.5 });
  const nearest = (event) => {
    const box = image.getBoundingClientRect();
    const distance = (point) =>
      Math.hypot(across(point.x) - event.clientX + box.left, down(point.y) - event.clientY + box.top);
    return points.reduce((best, point) => (distance(point) < distance(best) ? point : best));
  };
  if (!points.length) return image;
  return filled(image, {
    onpointermove(event) {
      const point = nearest(event);
      filled(ring, { cx: across(point.x), cy: down(point.y), r: 6 }, []);
      showTip(event, point.tip);
    },
    onpointerleave(event) {
      ring.setAttribute("r", 0);
      hideTip(event);
    },
    onclick: (event) => nearest(event).open?.(),
  }, [ring]);
}
