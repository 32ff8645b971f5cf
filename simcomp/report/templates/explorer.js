// A model's measures for the sentence picked. A tree has a row for each prefix, with its last word.
const { measures, colours, trees, series, where } = JSON.parse($("data").textContent);
const DASHES = ["none", "6 3", "2 3"];

// Each sentence once, with its last row in every tree that has it.
const sentences = new Map();
trees.forEach((tree, t) => {
  const texts = [];
  tree.parent.forEach((parent, row) =>
    texts.push((parent < 0 ? "" : `${texts[parent]} `) + tree.vocabulary[tree.word[row]]));
  tree.impossible = new Set(tree.impossible);
  tree.ends.forEach((end, n) => {
    const tag = tree.tags?.[n], key = tag ?? texts[end];
    const note = [tag, tree.impossible.has(end) && "impossible in the world"].filter(Boolean).join(", ");
    if (!sentences.has(key)) sentences.set(key, { text: texts[end], note, ends: [] });
    sentences.get(key).ends[t] = end;
  });
});

$("measure").append(...measures.map((name, n) => new Option(name, n)));
series.forEach((line, n) => {
  line.values = new Float32Array(Uint8Array.from(atob(line.values), c => c.charCodeAt(0)).buffer);
  line.colour = colours[n % colours.length];
  line.dashes = DASHES[Math.floor(n / colours.length) % DASHES.length];
  const label = add($("series"), "label");
  line.box = add(label, "input", "", { type: "checkbox", autocomplete: "off" });
  line.box.checked = n < colours.length;
  add(label, "span", "", { class: "swatch", style: `border-top: 3px ${n < colours.length ? "solid" : "dashed"} ${line.colour}` });
  label.append(line.name);
});
$("series").hidden = series.length < 2;

function rowsOf(sentence, t) {
  const rows = [];
  for (let row = sentence.ends[t]; row >= 0; row = trees[t].parent[row]) rows.unshift(row);
  return rows;
}

const valueOf = (line, row, measure) => line.values[row * measures.length + measure];

function drawChart(sentence, words, lines) {
  const chart = $("chart"), measure = $("measure").selectedIndex, top = 32, bottom = 240;
  const { x, step, right } = wordAxis(chart, words, bottom);
  const t = sentence.ends.findIndex(end => end >= 0);
  const from = rowsOf(sentence, t).findIndex(row => trees[t].impossible.has(row));
  if (from >= 0) {
    const left = x(from) - step / 2, width = step * (words.length - from);
    add(chart, "rect", "", { x: left, y: top, width, height: bottom - top, fill: "#d55e00", opacity: 0.12 });
    add(chart, "text", "impossible", { x: left + width - 4, y: top - 4, "text-anchor": "end", fill: "#b34700" });
  }
  const values = lines.map(line => rowsOf(sentence, line.tree).map(row => valueOf(line, row, measure)));
  const y = valueAxis(chart, measures[measure], [0, ...values.flat()], top, bottom, right);
  lines.forEach((line, n) => drawLine(chart, values[n], x, y, line.colour, line.dashes));
}

function drawTable(sentence, words, lines) {
  const several = series.length > 1, head = add(add($("values"), "thead"), "tr");
  for (const name of several ? ["setting", "word"] : ["word"]) add(head, "th", name);
  for (const name of measures) add(head, "th", name, { class: "number" });
  const longest = texts => Math.max(...texts.flatMap(text => text.split(" ")).map(word => word.length));
  const letters = longest(["word", ...words]) + longest(["", ...lines.map(line => line.name)]) + 12 * measures.length;
  $("values").style.setProperty("--letters", letters + 4);
  $("values").parentNode.classList.toggle("crammed", letters > 146);
  const body = add($("values"), "tbody");
  for (const line of lines) rowsOf(sentence, line.tree).forEach((row, n) => {
    const cells = add(body, "tr");
    if (several) add(cells, "td", n ? "" : line.name);
    add(cells, "td", words[n]);
    measures.forEach((_, measure) => {
      const value = valueOf(line, row, measure);
      add(cells, "td", Number.isFinite(value) ? (+value.toFixed(3)).toFixed(3) : "", { class: "number" });
    });
  });
}

function draw(sentence) {
  $("chart").replaceChildren();
  $("values").replaceChildren();
  $("chart").parentNode.hidden = !sentence;
  if (!sentence) return;
  const words = sentence.text.split(" "), lines = series.filter(line => line.box.checked);
  drawChart(sentence, words, lines);
  drawTable(sentence, words, lines);
}

startPicker([...sentences.values()], where, [$("measure"), ...series.map(line => line.box)], draw);
