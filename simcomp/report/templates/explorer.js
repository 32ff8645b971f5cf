// Users' words only ever reach the page through textContent.
const $ = id => document.getElementById(id);
const { measures, colours, trees, series } = JSON.parse($("data").textContent);
const LISTED = 200;

function add(parent, tag, text = "", attributes = {}) {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

const sentences = new Set();
for (const tree of trees) {
  const texts = [];
  tree.parent.forEach((parent, n) =>
    texts.push((parent < 0 ? "" : texts[parent] + " ") + tree.vocabulary[tree.word[n]]));
  tree.row = new Map(texts.map((text, n) => [text, n]));
  for (const end of tree.ends) sentences.add(texts[end]);
}
for (const measure of measures) add($("measure"), "option", measure);
series.forEach((line, n) => {
  line.values = new Float32Array(Uint8Array.from(atob(line.values), c => c.charCodeAt(0)).buffer);
  line.colour = colours[n % colours.length];
  const label = add($("series"), "label", "", { style: `color: ${line.colour}; display: block` });
  line.box = add(label, "input", "", { type: "checkbox" });
  line.box.checked = n < colours.length;
  label.append(line.name);
});
$("series").hidden = series.length < 2;

function valuesOf(line, words) {
  return words.map((_, n) => {
    const row = trees[line.tree].row.get(words.slice(0, n + 1).join(" "));
    return measures.map((_, m) => line.values[row * measures.length + m] ?? NaN);
  });
}

function drawChart(words, lines) {
  const chart = $("chart"), m = $("measure").selectedIndex;
  const all = lines.flatMap(([, rows]) => rows.map(row => row[m])).filter(Number.isFinite);
  const low = Math.min(0, ...all), high = Math.max(low + 1e-3, ...all);
  const x = n => 70 + (720 * (n + 0.5)) / words.length;
  const y = value => 245 - (220 * (value - low)) / (high - low);
  add(chart, "text", measures[m], { x: 70, y: 13, "font-weight": 600 });
  for (const value of [low, (low + high) / 2, high]) {
    add(chart, "line", "", { x1: 70, x2: 790, y1: y(value), y2: y(value), stroke: "#ddd" });
    add(chart, "text", value.toFixed(2), { x: 62, y: y(value) + 4, "text-anchor": "end" });
  }
  words.forEach((word, n) => add(chart, "text", word, { x: x(n), y: 268, "text-anchor": "middle" }));
  for (const [{ colour }, rows] of lines) rows.forEach((row, n) => {
    if (!Number.isFinite(row[m])) return;
    add(chart, "circle", "", { cx: x(n), cy: y(row[m]), r: 3.5, fill: colour });
    if (Number.isFinite(rows[n - 1]?.[m]))
      add(chart, "line", "", { x1: x(n - 1), y1: y(rows[n - 1][m]), x2: x(n), y2: y(row[m]), stroke: colour, "stroke-width": 2 });
  });
}

function drawTable(words, lines) {
  const several = series.length > 1, head = add(add($("values"), "thead"), "tr");
  for (const name of several ? ["setting", "word"] : ["word"]) add(head, "th", name);
  for (const name of measures) add(head, "th", name, { class: "number" });
  const body = add($("values"), "tbody");
  for (const [line, rows] of lines) rows.forEach((row, n) => {
    const cells = add(body, "tr");
    if (several) add(cells, "td", n ? "" : line.name, { style: `color: ${line.colour}` });
    add(cells, "td", words[n]);
    for (const value of row)
      add(cells, "td", Number.isFinite(value) ? (+value.toFixed(3)).toFixed(3) : "", { class: "number" });
  });
}

function draw() {
  $("chart").replaceChildren();
  $("values").replaceChildren();
  if (!$("sentence").value) return;
  const words = $("sentence").value.split(" ");
  const lines = series.filter(line => line.box.checked).map(line => [line, valuesOf(line, words)]);
  drawChart(words, lines);
  drawTable(words, lines);
}

function search() {
  const typed = $("search").value.toLowerCase().split(/\s+/).filter(Boolean), start = typed.join(" ");
  const late = text => !text.toLowerCase().startsWith(start);
  const found = [...sentences].filter(text => typed.every(word => text.toLowerCase().includes(word)));
  found.sort((a, b) => late(a) - late(b) || (start ? a.length - b.length : 0));
  $("sentence").replaceChildren();
  for (const text of found.slice(0, LISTED)) add($("sentence"), "option", text, { value: text });
  $("sentence").selectedIndex = 0;
  $("found").textContent = `${found.length.toLocaleString("en")} sentences`;
  draw();
}

$("search").oninput = search;
$("sentence").onchange = $("measure").onchange = $("series").onchange = draw;
search();
