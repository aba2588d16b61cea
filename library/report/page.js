
"use strict";
// Shows the report in the element "data". Its strings only ever become text nodes.
const report = JSON.parse(document.getElementById("data").textContent);
const ROW_HEIGHT = 20, CHARACTER_WIDTH = 7, POINTS_PER_INCH = 72, MOST_LISTED = 2000;
const VERDICTS = ["error", "refuted", "unknown", "proved"];

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child || child === 0) node.append(child);
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const replace = (node, ...children) => { node.replaceChildren(); fill(node, {}, children); };
const code = text => html("code", {}, text);
const baseName = file => (file ?? "").replace(/.*\//, "");

// An entry is a function or an error.
function readEntries() {
  const entries = report.functions.map(each => ({...each, findings: [...each.findings, ...each.reasons]}));
  const errors = report.errors.map(error =>
    ({...error, name: error.message, verdict: "error", findings: [error], loops: []}));
  return [...errors, ...entries]
    .sort((a, b) => VERDICTS.indexOf(a.verdict) - VERDICTS.indexOf(b.verdict));
}
const entries = readEntries();
const state = {entry: entries[0], step: 0, file: undefined, hidden: new Set(), lines: []};

// Pictures.

const points = text => text.match(/-?[\d.]+(e[-+]?\d+)?,-?[\d.]+(e[-+]?\d+)?/g).map(pair => pair.split(",").map(Number));
const shorten = (text, room) => text.length > room ? text.slice(0, Math.max(room - 1, 0)) + "\u2026" : text;

function drawBox(box, [centre, inches], earlier, corners) {
  const hasTitle = box.title !== "", width = Math.round(inches * POINTS_PER_INCH);
  const height = (box.rows.length + hasTitle) * ROW_HEIGHT, room = width / CHARACTER_WIDTH - 2;
  const [x, y] = points(centre)[0], left = x - width / 2, top = y - height / 2;
  const radius = box.kind === "structure" ? 9 : 3;
  corners.push([left, top], [left + width, top + height]);
  const rows = box.rows.map(([label, text], index) => {
    const at = (index + hasTitle) * ROW_HEIGHT, shown = shorten(label, room);
    const isChanged = earlier && !earlier.rows.some(row => row[0] === label && row[1] === text);
    return [
      isChanged && svg("rect", {class: "changed", y: at, width, height: ROW_HEIGHT}),
      at > 0 && svg("line", {x2: width, y1: at, y2: at}),
      svg("text", {class: box.kind === "variables" ? "" : "label", x: 7, y: at + 14}, shown),
      svg("text", {x: width - 7, y: at + 14, "text-anchor": "end"}, shorten(text, room - shown.length - 1))];
  });
  return svg("g", {class: box.kind, transform: `translate(${left} ${top})`},
    hasTitle && [svg("rect", {class: "head", width, height: ROW_HEIGHT, rx: radius}),
      svg("text", {class: "title", x: width / 2, y: 14, "text-anchor": "middle"}, shorten(box.title, room))],
    rows, svg("rect", {class: "frame", width, height, rx: radius}));
}

// Graphviz gives the tip first, and then the points of a spline.
function drawArrow(position, corners) {
  const [tip, start, ...rest] = points(position), [x, y] = rest.at(-1);
  const length = Math.hypot(tip[0] - x, tip[1] - y) || 1;
  const [dx, dy] = [(y - tip[1]) / length * 3.5, (tip[0] - x) / length * 3.5];
  corners.push(tip, start, ...rest);
  return [svg("path", {class: "arrow", d: `M${start}C${rest.join(" ")}`}),
    svg("circle", {class: "tip", cx: start[0], cy: start[1], r: 2.5}),
    svg("path", {class: "tip", d: `M${tip}L${x + dx},${y + dy} ${x - dx},${y - dy}Z`})];
}

const boxText = box => [box.title, box.kind === "freed" ? " (freed)" : "", box.title && box.rows.length ? ": " : "",
  box.rows.map(([label, text]) => [label, text].filter(Boolean).join(" = ")).join(", ")].join("");

// Marks the rows that differ from those of `earlier`, if that is given. Null without a layout.
function drawPicture(picture, earlier) {
  const layout = report.layouts?.[picture?.layout], corners = [];
  if (!layout) return null;
  const boxes = picture.boxes.map((box, index) => layout.boxes["b" + index] &&
    drawBox(box, layout.boxes["b" + index], earlier?.boxes.find(other => other.title === box.title), corners));
  const arrows = layout.arrows.map(position => drawArrow(position, corners));
  if (!corners.length) return null;
  const [left, top] = [0, 1].map(axis => Math.min(...corners.map(point => point[axis])) - 4);
  const [right, bottom] = [0, 1].map(axis => Math.max(...corners.map(point => point[axis])) + 4);
  const width = right - left;
  return html("div", {class: "canvas"}, svg("svg", {
    viewBox: `${left} ${top} ${width} ${bottom - top}`, role: "img",
    style: `width: clamp(${width * 0.75}px, 100%, ${width}px)`,
    "aria-label": picture.boxes.map(boxText).join("; ")}, boxes, arrows));
}

// Source.

const KEYWORDS = "break|case|const|continue|default|do|else|enum|extern|for|goto|if|inline|return|sizeof|static|struct|switch|typedef|union|while";
const WHY_KEYWORDS = "module|end|use|let|rec|in|val|type|match|with|then|done|ghost|requires|ensures|invariant|variant|predicate|function|lemma|goal|forall|exists|if|else|for|while|do";

// Returns the nodes of each line.
function colourLines(file, lines) {
  const isWhy = /\.mlw$/i.test(file);
  const comment = isWhy ? String.raw`\(\*(?!\))[^]*?(?:\*\)|$)` : String.raw`//.*|/\*[^]*?(?:\*/|$)`;
  const token = new RegExp(String.raw`(${comment})|("(?:\\.|[^"\\\n])*"|'\\?.'|\b\d\w*)|\b(${isWhy ? WHY_KEYWORDS : KEYWORDS})\b`, "g");
  const text = lines.join("\n"), result = [[]];
  const add = (piece, kind) => piece.split("\n").forEach((part, index) => {
    if (index) result.push([]);
    if (part) result.at(-1).push(kind ? html("span", {class: kind}, part) : part);
  });
  let end = 0;
  for (const match of text.matchAll(token)) {
    add(text.slice(end, match.index));
    add(match[0], match[1] ? "comment" : match[2] ? "literal" : "keyword");
    end = match.index + match[0].length;
  }
  add(text.slice(end));
  return result;
}

const loopText = loop => loop.reason ? `${loop.forever ? "may run for ever" : "ends"}: ${loop.reason}` : null;

function annotate(file, lines) {
  const note = (place, entry, tone, text) => {
    const line = place.file === file && lines[place.line - 1];
    if (!line) return;
    if (!line.matches(".error, .refuted, .unknown, .proved") && (tone !== "proved" || !text)) line.classList.add(tone);
    if (text) line.after(html("button", {class: `note ${tone}`, onclick: () => select(entry)}, text));
  };
  for (const entry of entries.filter(isShown)) {
    note(entry, entry, entry.verdict);
    for (const finding of entry.findings) {
      const isInCallee = finding.steps?.length > 0 && finding.steps.at(-1).function !== entry.name;
      note(finding, entry, entry.verdict, finding.message + (isInCallee ? `, under ${entry.name}` : ""));
    }
    for (const loop of entry.loops.filter(loopText)) note(loop, entry, "proved", loopText(loop));
  }
}

function showPlace({file, line}) {
  if (state.file !== file) {
    const text = Object.hasOwn(report.sources, file) ? report.sources[file] : [];
    state.file = file;
    state.lines = text.length ? colourLines(file, text).map((nodes, index) =>
      html("div", {class: "line", "data-number": index + 1}, nodes)) : [];
    replace(source, html("h2", {}, file ?? "No source"), state.lines);
    annotate(file, state.lines);
  }
  source.querySelector(".current")?.classList.remove("current");
  const current = state.lines[line - 1];
  if (!current) return;
  current.classList.add("current");
  const offset = current.getBoundingClientRect().top - source.getBoundingClientRect().top;
  if (offset < 50 || offset > source.clientHeight - 100) source.scrollTop += offset - source.clientHeight / 3;
}

// Details.

const section = (title, ...children) =>
  children.flat(Infinity).some(Boolean) && [html("h3", {}, title), children];
const paragraphs = (texts, wrap = text => text) => (texts ?? []).map(text => html("p", {}, wrap(text)));
const figure = (heap, prefix) =>
  html("figure", {}, html("figcaption", {}, prefix && html("span", {class: "faint"}, prefix), code(heap.text)),
    drawPicture(heap.picture));

function contract(entry) {
  const cases = entry.heaps ?? [{before: {text: entry.requires}, after: [{text: entry.ensures}]}];
  const suffix = index => cases.length > 1 ? `, case ${index + 1}` : "";
  return cases.map(({before, after}, index) => [
    section("Before" + suffix(index), before.text && figure(before)),
    section("After" + suffix(index), after.length ? after.map((heap, other) => heap.text && figure(heap, other && "or " || ""))
      : figure({text: "\\false"}))]);
}

function findingBox(entry, finding) {
  return html("div", {class: `finding ${entry.verdict}`},
    html("p", {}, html("strong", {}, finding.message), " ", html("span", {class: "faint"},
      [finding.property, finding.line && `${baseName(finding.file)}:${finding.line}`].filter(Boolean).join(", "))),
    paragraphs([finding.input && `when ${finding.input}`, finding.detail].filter(Boolean)));
}

const stepsOf = entry => entry?.findings[0]?.steps ?? [];

function stepper(steps) {
  const last = steps.length - 1;
  const button = (id, label, sign, target) =>
    html("button", {id, "aria-label": label, title: label, onclick: () => showStep(target())}, sign);
  return [
    html("div", {class: "controls"},
      button("first", "First step", "\u00ab", () => 0), button("back", "Step back", "\u2190", () => state.step - 1),
      button("next", "Step on", "\u2192", () => state.step + 1), button("last", "Last step", "\u00bb", () => last),
      html("input", {id: "slider", type: "range", min: 0, max: last, "aria-label": "Step",
        oninput: event => showStep(Number(event.target.value))}),
      html("span", {id: "counter"})),
    html("figure", {id: "memory"}),
    html("div", {id: "steps"}, steps.map((step, index) => [
      step.skipped > 0 && html("p", {class: "faint"}, `${step.skipped} steps are left out`),
      html("button", {style: `padding-left: ${10 + 12 * Math.min(step.depth, 10)}px`, onclick: () => showStep(index)},
        code(`${step.function}:${step.line}`), code(step.message))]))];
}

function showStep(wanted) {
  const steps = stepsOf(state.entry), element = id => document.getElementById(id);
  if (!steps.length) return;
  const index = state.step = Math.max(0, Math.min(wanted, steps.length - 1)), step = steps[index];
  const isEnd = index === steps.length - 1 && state.entry.findings[0].property !== "termination";
  element("slider").value = index;
  element("counter").textContent = `${index + 1} / ${steps.length}`;
  element("first").disabled = element("back").disabled = index === 0;
  element("last").disabled = element("next").disabled = index === steps.length - 1;
  replace(element("memory"),
    html("figcaption", {}, isEnd ? "Memory when the run stops" : `Memory before line ${step.line}`),
    drawPicture(step.picture, steps[index - 1]?.picture) ??
      html("div", {class: "canvas"}, paragraphs(step.picture.boxes.map(boxText), code)));
  const list = element("steps"), rows = list.querySelectorAll("button");
  rows.forEach((row, other) => row.setAttribute("aria-current", other === index));
  list.scrollTop = rows[index].offsetTop - list.clientHeight / 2;
  showPlace(step);
}

function select(entry) {
  state.entry = entry;
  const steps = stepsOf(entry);
  for (const button of list.querySelectorAll("button")) button.setAttribute("aria-current", button.entry === entry);
  const hasPictures = steps.length || entry?.heaps;
  replace(details, entry && [
    html("h2", {}, entry.verdict === "error" ? "Input" : entry.name, html("span", {class: `pill ${entry.verdict}`}, entry.verdict)),
    entry.findings.map(finding => findingBox(entry, finding)),
    section("Counterexample", steps.length > 0 && stepper(steps)),
    contract(entry),
    section("Where", paragraphs(entry.predicates, code)),
    section("Loops and recursion",
      entry.loops.map(loop => paragraphs([loopText(loop), loop.invariant && `keeps ${loop.invariant}`].filter(Boolean),
        text => `The loop at line ${loop.line} ${text}`)),
      entry.recursion && paragraphs([`The recursion ends: ${entry.recursion}`])),
    section("Proved all the same", entry.proved && paragraphs([entry.proved.join(", ")])),
    section("Notes", paragraphs(entry.notes)),
    section("Inference", paragraphs(entry.explanation, code)),
    hasPictures && !report.layouts && html("p", {class: "faint"}, "Install Graphviz, and make the report again, to see heaps drawn.")],
    section("Assumed", paragraphs(report.assumptions)));
  details.scrollTop = 0;
  if (!entry) return;
  history.replaceState(null, "", "#" + encodeURIComponent(entry.name));
  if (steps.length) showStep(entry.findings[0].property === "termination" ? 0 : steps.length - 1);
  else showPlace(entry.findings.find(finding => finding.line) ?? entry);
}

// Filters.

function isShown(entry) {
  return !state.hidden.has(entry.verdict) &&
    (!property.value || entry.findings.some(finding => finding.property === property.value)) &&
    `${entry.name} ${entry.file}`.toLowerCase().includes(search.value.trim().toLowerCase());
}

function applyFilters() {
  const shown = entries.filter(isShown);
  replace(list, shown.slice(0, MOST_LISTED).map(entry => Object.assign(
    html("button", {class: entry.verdict, title: `${entry.name}: ${entry.verdict}`, onclick: () => select(entry)},
      code(entry.name), html("small", {}, baseName(entry.file), entry.line ? `:${entry.line}` : "")), {entry})),
  shown.length > MOST_LISTED && html("p", {class: "faint"}, `${shown.length - MOST_LISTED} more; search for them`),
  !shown.length && html("p", {class: "faint"}, entries.length ? "Nothing matches" : "No functions"));
  state.file = undefined;
  if (!shown.length) replace(source);
  select(shown.includes(state.entry) ? state.entry : shown[0]);
}

function verdictToggle(verdict) {
  const count = entries.filter(entry => entry.verdict === verdict).length;
  const toggle = event => {
    if (!state.hidden.delete(verdict)) state.hidden.add(verdict);
    event.currentTarget.setAttribute("aria-pressed", !state.hidden.has(verdict));
    applyFilters();
  };
  return (count > 0 || verdict !== "error") &&
    html("button", {class: `pill ${verdict}`, "aria-pressed": true, onclick: toggle},
      `${count} ${verdict}${verdict === "error" && count > 1 ? "s" : ""}`);
}

const properties = new Set(entries.flatMap(entry => entry.findings.map(finding => finding.property)).filter(Boolean));
const property = html("select", {"aria-label": "Property", onchange: applyFilters},
  html("option", {value: ""}, "Any property"), [...properties].sort().map(name => html("option", {}, name)));
const search = html("input", {type: "search", placeholder: "Function or file", "aria-label": "Search", oninput: applyFilters});
const list = html("nav", {"aria-label": "Functions"});
const source = html("section", {id: "source"}), details = html("section", {id: "details"});
fill(document.body, {}, [
  html("header", {}, html("h1", {}, "Surefoot"), VERDICTS.map(verdictToggle), search, property),
  html("main", {}, list, source, details)]);
document.addEventListener("keydown", event => {
  const move = {ArrowLeft: -1, ArrowRight: 1}[event.key];
  if (move && !event.altKey && !event.target.matches?.("input, select")) showStep(state.step + move);
});
state.entry = entries.find(entry => "#" + encodeURIComponent(entry.name) === location.hash) ?? state.entry;
applyFilters();
