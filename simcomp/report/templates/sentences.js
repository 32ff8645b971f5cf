// People's and models' profiles of one sentence. Users' words reach the page only as textContent.
const $ = id => document.getElementById(id);
const { sentences, lengths, colours, predictors, outcomes } = JSON.parse($("sentence-data").textContent);
const LISTED = 200, LEFT = 70, STEP = 52;
const starts = [0];
for (const length of lengths) starts.push(starts.at(-1) + length);

function mark(tag, attributes, text = "") {
  const element = document.createElementNS($("profiles").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  $("profiles").append(element);
}

const x = n => LEFT + STEP * (n + 0.5);

// Draws the grid of a panel for these values, and returns the height of a value in it.
function panel(title, values, top, bottom, right) {
  const known = values.filter(Number.isFinite);
  const low = known.length ? Math.min(...known) : 0, high = Math.max(low + 1e-9, ...known);
  const y = value => bottom - ((bottom - top) * (value - low)) / (high - low);
  mark("text", { x: LEFT, y: top - 12, "font-weight": 600 }, title);
  for (const value of known.length ? [low, (low + high) / 2, high] : []) {
    mark("line", { x1: LEFT, x2: right, y1: y(value), y2: y(value), stroke: "#ddd" });
    mark("text", { x: LEFT - 8, y: y(value) + 4, "text-anchor": "end" }, +value.toPrecision(3));
  }
  return y;
}

function draw() {
  $("profiles").replaceChildren();
  if (!$("chosen").value) return;
  const chosen = +$("chosen").value, words = sentences[chosen].split(" ");
  const own = values => values.slice(starts[chosen], starts[chosen + 1]);
  const outcome = outcomes[$("outcome").selectedIndex], number = $("predictor").selectedIndex;
  const lines = [0, 1, 2 + number].map(n => own(outcome.lines[n])), right = x(words.length - 0.5);
  $("profiles").setAttribute("width", Math.max(right + 10, 720));

  const y = panel(outcome.name, lines.flat(), 50, 220, right);
  lines.forEach((line, n) => {
    const colour = colours[n], name = ["people", "baseline", "baseline and predictor"][n];
    mark("text", { x: LEFT + 100 * n, y: 14, fill: colour }, `● ${name}`);
    line.forEach((value, at) => {
      if (value === null) return;
      mark("circle", { cx: x(at), cy: y(value), r: 3.5, fill: colour });
      const dashes = n === 1 ? "4 3" : "none";
      if (Number.isFinite(line[at - 1]))
        mark("line", { x1: x(at - 1), y1: y(line[at - 1]), x2: x(at), y2: y(value), stroke: colour, "stroke-width": 2, "stroke-dasharray": dashes });
    });
  });

  const bars = own(predictors[number].values);
  const level = panel(predictors[number].name, [0, ...bars], 265, 345, right);
  bars.forEach((value, at) => {
    if (value === null) return;
    const [top, bottom] = [level(Math.max(value, 0)), level(Math.min(value, 0))];
    mark("rect", { x: x(at) - 14, width: 28, y: top, height: bottom - top, fill: colours[2] });
  });
  words.forEach((word, at) =>
    mark("text", { transform: `translate(${x(at) + 4} 362) rotate(-40)`, "text-anchor": "end" }, word));
}

function search() {
  const typed = $("words").value.toLowerCase().split(/\s+/);
  const found = [...sentences.keys()].filter(n => typed.every(word => sentences[n].toLowerCase().includes(word)));
  $("chosen").replaceChildren(...found.slice(0, LISTED).map(n => new Option(sentences[n], n)));
  $("chosen").selectedIndex = 0;
  $("matches").textContent = `${found.length.toLocaleString("en")} sentences`;
  draw();
}

$("outcome").append(...outcomes.map(({ name }) => new Option(name)));
$("predictor").append(...predictors.map(({ name }) => new Option(name)));
$("words").oninput = search;
$("chosen").onchange = $("outcome").onchange = $("predictor").onchange = draw;
search();
