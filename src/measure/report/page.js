"use strict";
// Text from the report only ever becomes text nodes and attribute values, never markup.
const $ = (id) => document.getElementById(id);
const { report, images, crops, reference } = JSON.parse($("data").textContent);
const rows = report.results;
const METRICS = { flip: "FLIP", flicker: "Flicker", psnr: "PSNR" };
const REFERENCE = -1;
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const state = { metric: "flip", layer: "crops", left: 0, right: REFERENCE, crop: 0, centre: [0.5, 0.5] };

function add(parent, tag, attributes = {}, text = "") {
  const element = parent.appendChild(document.createElementNS(parent.namespaceURI, tag));
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return element;
}

function change(changes) {
  Object.assign(state, changes);
  drawPlot();
  drawStage();
  document.querySelectorAll("tbody tr").forEach((row, index) => row.classList.toggle("chosen", index === state.left));
  for (const button of document.querySelectorAll("button")) {
    button.setAttribute("aria-pressed", String(state[button.name]) === button.value);
  }
}

/** A button that sets one part of the state. */
function choice(parent, name, value, text, attributes = {}) {
  const button = add(parent, "button", { name, value, ...attributes }, text);
  button.onclick = () => change({ [name]: value });
  return button;
}

/** Round values from `low` to `high`, about six of them. */
function evenTicks(low, high) {
  const rough = (high - low) / 6, power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => (first + index) * step);
}

function logTicks(low, high) {
  if (high / low < 5) return evenTicks(low, high);
  const powers = Array.from({ length: 12 }, (_, index) => 10 ** (index - 5));
  return powers.flatMap((power) => [power, 2 * power, 5 * power]).filter((tick) => tick >= low && tick <= high);
}

function drawPlot() {
  const plot = $("plot"), [left, right, top, bottom] = [64, 1150, 12, 394];
  const short = (value) => String(Number(value.toPrecision(4)));
  const time = (row) => Math.max(row.gpu_ms, 1e-4), error = (row) => row[state.metric];
  const [fast, slow] = [Math.min(...rows.map(time)) / 1.25, Math.max(...rows.map(time)) * 1.25];
  const [least, most] = [Math.min(...rows.map(error)), Math.max(...rows.map(error))];
  // PSNR runs downwards, so that lower is always better.
  const [best, worst] = state.metric === "psnr" ? [most + 1, least - 1] : [0, most * 1.1 || 1];
  const x = (value) => left + ((right - left) * Math.log(value / fast)) / Math.log(slow / fast);
  const y = (value) => bottom + ((top - bottom) * (value - best)) / (worst - best);

  plot.replaceChildren();
  for (const tick of logTicks(fast, slow)) {
    add(plot, "line", { class: "grid", x1: x(tick), x2: x(tick), y1: top, y2: bottom });
    add(plot, "text", { x: x(tick), y: bottom + 18, "text-anchor": "middle" }, short(tick));
  }
  for (const tick of evenTicks(Math.min(best, worst), Math.max(best, worst))) {
    add(plot, "line", { class: "grid", x1: left, x2: right, y1: y(tick), y2: y(tick) });
    add(plot, "text", { x: left - 8, y: y(tick) + 4, "text-anchor": "end" }, short(tick));
  }
  add(plot, "text", { x: (left + right) / 2, y: 434, "text-anchor": "middle" }, "GPU milliseconds per frame, log scale");
  add(plot, "text", { transform: "translate(12 203) rotate(-90)", "text-anchor": "middle" }, METRICS[state.metric]);
  if (report.budget_ms > fast && report.budget_ms < slow) {
    add(plot, "line", { class: "budget", x1: x(report.budget_ms), x2: x(report.budget_ms), y1: top, y2: bottom });
    add(plot, "text", { x: x(report.budget_ms) + 6, y: bottom - 8 }, "budget");
  }
  const points = rows.map((row, index) => ({ row, index, x: x(time(row)), y: y(error(row)) }));
  const front = points.filter((point) => point.row.unbeaten).sort((a, b) => a.x - b.x);
  if (state.metric === "flip" && front.length) {
    const steps = front.map((point) => `H${point.x}V${point.y}`).join("");
    add(plot, "path", { class: "front", d: `M${front[0].x} ${front[0].y}${steps}H${right}` });
  }
  drawPoints(plot, points, { x: left, y: top, width: right - left, height: bottom - top });
}

/** Each label takes the nearest place that is free. */
function drawPoints(plot, points, area) {
  const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
  const inside = (box) =>
    box.x >= area.x && box.x + box.width <= area.x + area.width && box.y >= area.y && box.y + box.height <= area.y + area.height;
  const taken = points.map(({ x, y }) => ({ x: x - 6, y: y - 6, width: 12, height: 12 }));
  for (const { row, index, x, y } of points) {
    const kinds = { point: true, best: row.unbeaten, fallback: row.route !== "native", chosen: index === state.left };
    const group = add(plot, "g", { class: Object.keys(kinds).filter((kind) => kinds[kind]).join(" ") });
    group.onclick = () => change({ left: index });
    add(group, "title", {}, `${row.mode}, ${row.route}: ${row.gpu_ms.toFixed(3)} ms, FLIP ${row.flip.toFixed(4)}`);
    const label = add(group, "text", {}, row.mode), width = label.getComputedTextLength();
    const places = [-10, 10, -25, 25, -40, 40, -55, 55].flatMap((rise) =>
      [x + 8, x - 8 - width].map((start) => ({ x: start, y: y + rise - 7, width, height: 14, rise })));
    const place = places.find((box) => inside(box) && !taken.some((other) => overlap(box, other))) ?? places[0];
    taken.push(place);
    label.setAttribute("transform", `translate(${place.x} ${place.y + 11})`);
    if (Math.abs(place.rise) > 10) add(group, "line", { x1: x, y1: y, x2: x + (place.x > x ? 6 : -6), y2: y + place.rise });
    add(group, "circle", { cx: x, cy: y, r: 5 });
  }
}

function drawStage() {
  const view = [$("stage").clientWidth, $("stage").clientHeight];
  const size = crops[state.crop].size.map((side) => side * $("zoom").value);
  const reach = size.map((side, axis) => Math.min(view[axis] / side, 1) / 2);
  state.centre = state.centre.map((share, axis) => clamp(share, reach[axis], 1 - reach[axis]));
  const [left, top] = size.map((side, axis) => Math.round(view[axis] / 2 - state.centre[axis] * side));
  for (const side of ["left", "right"]) {
    const index = state[side], row = rows[index], image = $(`${side}-image`);
    const source = (row ? images[index][state.layer] : reference.crops)[state.crop];
    if (image.src !== source) image.src = source;
    image.style.cssText = `left: ${left}px; top: ${top}px; width: ${size[0]}px; height: ${size[1]}px`;
    $(`${side}-tag`).textContent = row ? `${row.mode} · ${row.route}` : "reference";
    $(side).value = index;
  }
  $("right-half").style.clipPath = `inset(0 0 0 ${$("split").value}%)`;
  $("divider").style.left = `${$("split").value}%`;
  $("zoom-text").value = `${$("zoom").value}×`;
}

function drag(start) {
  const stage = $("stage"), bounds = stage.getBoundingClientRect(), from = state.centre;
  stage.setPointerCapture(start.pointerId);
  stage.onpointerup = stage.onpointercancel = () => (stage.onpointermove = null);
  stage.onpointermove = ({ clientX, clientY }) => {
    if (start.target === $("divider")) {
      $("split").value = (100 * (clientX - bounds.left)) / bounds.width;
    } else {
      const moved = [clientX - start.clientX, clientY - start.clientY];
      state.centre = from.map((share, axis) => share - moved[axis] / (crops[state.crop].size[axis] * $("zoom").value));
    }
    drawStage();
  };
}

for (const [metric, name] of Object.entries(METRICS)) choice($("metrics"), "metric", metric, name);
choice($("layers"), "layer", "crops", "Picture");
choice($("layers"), "layer", "errors", "Error");
for (const side of ["left", "right"]) {
  add($(side), "option", { value: REFERENCE }, "reference");
  rows.forEach((row, value) => add($(side), "option", { value }, row.mode));
  $(side).onchange = () => change({ [side]: Number($(side).value) });
}
$("overview").firstElementChild.src = reference.overview;
crops.forEach(({ origin, size }, index) => {
  const [left, top, width, height] = [...origin, ...size].map((value, place) => (100 * value) / report.size[place % 2]);
  const title = `The crop at ${origin}`, style = `left: ${left}%; top: ${top}%; width: ${width}%; height: ${height}%`;
  choice($("overview"), "crop", index, "", { title, style });
  add(choice($("crops"), "crop", index, ""), "img", { src: reference.crops[index], alt: title });
});
rows.forEach((row, index) => {
  const figure = add($("maps"), "figure");
  figure.onclick = () => figure.classList.toggle("wide");
  add(figure, "img", { src: images[index].map, alt: `The FLIP error of ${row.mode}` });
  const caption = add(figure, "figcaption");
  add(caption, "b", {}, row.mode);
  add(caption, "span", {}, `${row.route} · ${row.flip.toFixed(4)}`);
  document.querySelectorAll("tbody tr")[index].onclick = () => change({ left: index });
});
$("zoom").value = Math.ceil($("stage").clientWidth / crops[0].size[0]);
$("zoom").oninput = $("split").oninput = window.onresize = drawStage;
$("stage").onpointerdown = drag;
change({ left: Math.max(rows.findIndex((row) => row.mode === report.best_in_budget), 0) });
