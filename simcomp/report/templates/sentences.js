// People's and models' profiles of the sentence picked.
const { sentences, lengths, colours, predictors, outcomes } = JSON.parse($("data").textContent);
const LINES = ["people", "baseline", "with the predictor"];
const starts = [0];
for (const length of lengths) starts.push(starts.at(-1) + length);

function draw(sentence) {
  const chart = $("profiles");
  chart.replaceChildren();
  chart.parentNode.hidden = !sentence;
  if (!sentence) return;
  const own = values => values.slice(starts[sentence.number], starts[sentence.number + 1]);
  const outcome = outcomes[$("outcome").selectedIndex], number = $("predictor").selectedIndex;
  const { x, right } = wordAxis(chart, sentence.text.split(" "), 360);

  const lines = [0, 1, 2 + number].map(n => own(outcome.lines[n]));
  const y = valueAxis(chart, outcome.name, lines.flat(), 54, 224, right);
  lines.forEach((line, n) => {
    add(chart, "text", `● ${LINES[n]}`, { x: 4 + 90 * n, y: 14, fill: colours[n] });
    drawLine(chart, line, x, y, colours[n], n === 1 ? "4 3" : "none");
  });

  const bars = own(predictors[number].values);
  const level = valueAxis(chart, predictors[number].name, [0, ...bars], 274, 360, right);
  bars.forEach((value, n) => {
    if (value === null) return;
    const [top, bottom] = [level(Math.max(value, 0)), level(Math.min(value, 0))];
    add(chart, "rect", "", { x: x(n) - 12, width: 24, y: top, height: bottom - top, fill: colours[2] });
  });
}

$("outcome").append(...outcomes.map(({ name }, n) => new Option(name, n)));
$("predictor").append(...predictors.map(({ name }, n) => new Option(name, n)));
startPicker(sentences.map(text => ({ text })), "in the data", [$("outcome"), $("predictor")], draw);
