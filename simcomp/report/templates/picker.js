// Finds the sentence that is typed. Any other is drawn only once it is picked from the list.
// Users' words reach the page only as text: through textContent, append or Option.
const $ = id => document.getElementById(id);
const LISTED = 200, NEAR = 20, UNKNOWN = 5; // sentences in the list, near matches, and words named
const counted = n => `${n.toLocaleString("en")} sentence${n === 1 ? "" : "s"}`;

// Case, the punctuation around words, and _ for a space make no difference.
function wordsOf(text) {
  const words = text.normalize("NFC").toLowerCase().split(/[\s_]+/);
  return words.map(word => word.replace(/^\p{P}+|\p{P}+$/gu, "")).filter(Boolean);
}

// The fewest insertions, deletions and substitutions that turn one sequence into the other.
function distance(a, b) {
  let row = Array.from({ length: b.length + 1 }, (_, n) => n);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++)
      next.push(Math.min(row[j + 1] + 1, next[j] + 1, row[j] + (a[i] === b[j] ? 0 : 1)));
    row = next;
  }
  return row[b.length];
}

function nearest(options, target, of = option => option) {
  const scored = options.map(option => [distance(of(option), target), option]);
  return scored.sort((a, b) => a[0] - b[0]).map(([, option]) => option);
}

// What to say about the text, the sentences to list, and whether the first is the one typed.
function search(sentences, vocabulary, text, where) {
  const typed = wordsOf(text), key = typed.join(" "), spaced = text.trim().split(/\s+/).join(" ");
  if (!spaced) return { message: `${counted(sentences.length)}.`, listed: sentences, exact: true };
  const same = sentences.filter(sentence => (key ? sentence.key === key : sentence.text === spaced));
  if (same.length) {
    same.sort((a, b) => (b.text === spaced) - (a.text === spaced));
    const longer = sentences.filter(sentence => sentence.key.startsWith(`${key} `));
    let message = same[0].text === spaced ? "Found." : `Found, written as “${same[0].text}”.`;
    if (same.length > 1) message += ` It is there ${same.length} times.`;
    if (longer.length) message += ` It also begins ${counted(longer.length)}.`;
    return { message, listed: [...same, ...longer], exact: true };
  }
  const absent = `“${spaced}” is not ${where}.`;
  if (!key) return { message: absent, listed: [] };
  const begun = sentences.filter(sentence => sentence.key.startsWith(key));
  if (begun.length) return { message: `${absent} It begins ${counted(begun.length)}: pick one.`, listed: begun };
  const having = sentences.filter(sentence => typed.every(word => sentence.words.includes(word)));
  const near = nearest(having.length ? having : sentences, typed, sentence => sentence.words);
  if (having.length) return { message: `${absent} Near matches, with all these words: ${counted(near.length)}.`, listed: near };
  const unknown = [...new Set(typed.filter(word => !vocabulary.has(word)))];
  const named = unknown.slice(0, UNKNOWN).map(word => {
    const [guess = ""] = nearest([...vocabulary], word);
    return ` The word “${word}” is unknown${distance(guess, word) <= 2 ? `; did you mean “${guess}”?` : "."}`;
  });
  return { message: `${absent}${named.join("")} Near matches:`, listed: near.slice(0, NEAR) };
}

// Each of the `sentences` has a `text` and may have a `note`. `draw` gets the one picked, or nothing.
// The state of all controls is kept with the page's place in the history, for Back and Reload.
function startPicker(sentences, where, controls, draw) {
  sentences.forEach((sentence, number) => {
    const words = wordsOf(sentence.text);
    const name = sentence.note ? `${sentence.text} (${sentence.note})` : sentence.text;
    Object.assign(sentence, { number, words, key: words.join(" "), name });
  });
  const vocabulary = new Set(sentences.flatMap(sentence => sentence.words));
  const all = [$("search"), $("sentence"), ...controls];
  const property = control => (control.type === "checkbox" ? "checked" : "value");

  function list() {
    const { message, listed, exact } = search(sentences, vocabulary, $("search").value, where);
    const options = listed.slice(0, LISTED).map(({ name, number }) => new Option(name, number));
    $("sentence").replaceChildren(...options);
    $("sentence").selectedIndex = exact ? 0 : -1;
    $("found").textContent = message + (listed.length > LISTED ? ` The first ${LISTED} are listed.` : "");
  }

  function show() {
    const sentence = sentences[$("sentence").value];
    $("picked").textContent = sentence?.name ?? "";
    draw(sentence);
  }

  function update() {
    show();
    history.replaceState(all.map(control => control[property(control)]), "");
  }

  $("search").oninput = () => { list(); update(); };
  for (const control of all.slice(1)) control.onchange = update;
  addEventListener("hashchange", update);
  const saved = history.state ?? [];
  $("search").value = saved[0] ?? "";
  list();
  saved.forEach((value, n) => all[n] && (all[n][property(all[n])] = value));
  show();
}
