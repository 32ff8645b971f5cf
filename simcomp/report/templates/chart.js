// Word-by-word charts in an <svg>. They are drawn for white paper, like the figures.
const LEFT = 64;

function add(parent, tag, text = "", attributes = {}) {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

// Empties the chart, and writes the words at height `bottom`. Gives where each word is, and the edge.
function wordAxis(svg, words, bottom) {
  svg.replaceChildren();
  const letters = Math.min(24, Math.max(...words.map(word => word.length)));
  const room = Math.min(820, svg.closest(".picker").clientWidth) - LEFT - 8;
  const step = Math.max(30, Math.min(130, room / words.length)), slanted = 7.5 * letters > step;
  const width = Math.max(LEFT + step * words.length + 8, Math.min(room, 420));
  const height = bottom + (slanted ? 24 + 5.2 * letters : 30);
  for (const [name, value] of Object.entries({ width, height, viewBox: `0 0 ${width} ${height}` }))
    svg.setAttribute(name, value);
  const x = n => LEFT + step * (n + 0.5);
  words.forEach((word, n) => add(svg, "text", word.length > 24 ? `${word.slice(0, 23)}…` : word, {
    transform: `translate(${x(n)} ${bottom + 18}) rotate(${slanted ? -40 : 0})`,
    "text-anchor": slanted ? "end" : "middle",
  }));
  return { x, step, right: width - 8 };
}

// Draws a titled grid of round numbers that holds the values. Gives the height of a value in it.
function valueAxis(svg, title, values, top, bottom, right) {
  const known = values.filter(Number.isFinite);
  const least = known.length ? Math.min(...known) : 0, range = Math.max(...known, least) - least || 1;
  const power = 10 ** Math.floor(Math.log10(range / 4));
  const unit = power * [1, 2, 5, 10].find(factor => power * factor >= range / 4);
  const low = Math.floor(least / unit), high = Math.ceil((least + range) / unit);
  const y = value => bottom - ((bottom - top) * (value / unit - low)) / (high - low);
  add(svg, "text", title, { x: 4, y: top - 14, "font-weight": 600 });
  for (let n = low; n <= high; n++) {
    add(svg, "line", "", { x1: LEFT, x2: right, y1: y(n * unit), y2: y(n * unit), stroke: "#ddd" });
    add(svg, "text", +(n * unit).toPrecision(10), { x: LEFT - 8, y: y(n * unit) + 4, "text-anchor": "end" });
  }
  return y;
}

// A dot for each value, joined to the one before unless either is undefined.
function drawLine(svg, values, x, y, colour, dashes = "none") {
  values.forEach((value, n) => {
    if (!Number.isFinite(value)) return;
    add(svg, "circle", "", { cx: x(n), cy: y(value), r: 3.5, fill: colour });
    if (!Number.isFinite(values[n - 1])) return;
    const ends = { x1: x(n - 1), y1: y(values[n - 1]), x2: x(n), y2: y(value) };
    add(svg, "line", "", { ...ends, stroke: colour, "stroke-width": 2, "stroke-dasharray": dashes });
  });
}
