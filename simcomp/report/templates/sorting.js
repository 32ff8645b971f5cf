// A column's name sorts its table: up, down, and back to the order as written.
const NUMBER = /((?:(?<![\w.])[-+])?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?(?:e[-+]?\d+)?)/;
const NEXT = { none: "ascending", ascending: "descending", descending: "none" };
const alphabet = new Intl.Collator();

// Text and numbers in turn, so that hidden=40 comes before hidden=120, and 0.05 before 0.1.
function keyOf(text) {
  const parts = text.replace(/^< /, "").replace(/^(-?)inf$/, "$11e999").split(NUMBER);
  return parts.map((part, n) => (n % 2 ? Number(part.replaceAll(",", "")) : part));
}

function compare(a, b) {
  for (let n = 0; n < Math.min(a.length, b.length); n++) {
    const order = n % 2 ? a[n] - b[n] : alphabet.compare(a[n], b[n]);
    if (order) return order;
  }
  return a.length - b.length;
}

for (const table of document.querySelectorAll("table.sortable")) {
  const body = table.tBodies[0], written = [...body.rows], heads = [...table.tHead.rows[0].cells];
  for (const head of heads) head.onclick = () => {
    const state = NEXT[head.getAttribute("aria-sort") ?? "none"];
    for (const other of heads) other.removeAttribute("aria-sort");
    if (state === "none") return body.append(...written);
    head.setAttribute("aria-sort", state);
    const text = row => row.cells[head.cellIndex].textContent, sign = state === "ascending" ? 1 : -1;
    const filled = written.filter(text).map(row => ({ row, key: keyOf(text(row)) }));
    filled.sort((a, b) => sign * compare(a.key, b.key));
    body.append(...filled.map(({ row }) => row), ...written.filter(row => !text(row)));
  };
}
