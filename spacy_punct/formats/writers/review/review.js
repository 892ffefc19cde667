// The review page. page.py writes the data that this reads.

const SPACED = 1, SPEECH = 2, CORRECTABLE = 4, ENDS_SENTENCE = 8, CASE_IN_DOUBT = 16;
// A word's case and mark are numbers, as in corrections.py.
const AS_RESTORED = 0, LOWER = 1, CAPITAL = 2, UPPER = 3, NO_MARK = 1;
// In Spanish, this bit of the case adds a "¿" or drops it.
const TWIN = 4;
// While the audio plays, a jump to a doubtful word starts this many seconds before it.
const LEAD_IN = 1.5;

const byId = (id) => document.getElementById(id);
const settings = JSON.parse(byId("settings").textContent);
const main = byId("text"), audio = byId("audio");

// The text

const words = [], paragraphs = [];
let nTexts = 0;
for (const section of main.children) {
  const paragraph = JSON.parse(section.lastElementChild.textContent);
  nTexts += paragraph.opensText;
  paragraph.recording = nTexts;
  paragraph.element = section.querySelector("p");
  paragraph.words = paragraph.words.map(([flags, sure, time, ownMark, closer, ...forms]) => ({
    paragraph, flags, sure, time, ownMark, closer, forms,
    case: AS_RESTORED, mark: AS_RESTORED, accepted: false, span: null, place: -1,
  }));
  for (const word of paragraph.words) {
    if (word.flags & CORRECTABLE) word.place = words.push(word) - 1;
  }
  paragraphs.push(paragraph);
}
// The page interleaves the channels of a recording, and the file's template does not.
const byTrack = [...words].sort((a, b) => a.paragraph.track - b.paragraph.track);
byTrack.forEach((word, number) => {
  const following = byTrack[number + 1];
  word.following = following?.paragraph.track === word.paragraph.track ? following : null;
});

const formOf = (word) => word.forms[word.case];
const markOf = (word) => (word.mark ? settings.marks[word.mark - NO_MARK] : word.ownMark);
const isStop = (mark) => mark !== "" && settings.stops.includes(mark.at(-1));
const isEdited = (word) => textOf(word) !== word.forms[0] + word.ownMark + word.closer;
const isDoubtful = (word) => word.place >= 0 && word.sure < threshold && !word.accepted;
// An acronym's last period is written once.
const sharesPeriod = (word) => markOf(word) === "." && formOf(word).endsWith(".");
const textOf = (word) => formOf(word) + (sharesPeriod(word) ? "" : markOf(word)) + word.closer;

function endsSentence(word) {
  return word.mark === AS_RESTORED ? Boolean(word.flags & ENDS_SENTENCE) : isStop(markOf(word));
}

// The words that mostly have a capital inside a sentence.
const capitalVotes = new Map([["i", Infinity]]);
const nameKey = (word) => word.forms[LOWER].replace(/['’].*/, "");
for (const word of words) {
  const next = word.following;
  if (!next || endsSentence(word)) continue;
  const vote = next.forms[AS_RESTORED] === next.forms[LOWER] ? -1 : 1;
  capitalVotes.set(nameKey(next), (capitalVotes.get(nameKey(next)) ?? 0) + vote);
}

// Corrections. A step is a list of changes: [a word's place, its state before, its state after].

let steps = [], nDone = 0, current = words[0], threshold = 60, isUnsaved = false;

const stateOf = (word) => [word.case, word.mark, word.accepted];

function setState(place, state) {
  const word = words[place];
  [word.case, word.mark, word.accepted] = state;
  if (isEdited(word)) draw(word.paragraph);
  paint(word);
}

function commit(changes) {
  const step = changes.map(([word, change]) => [
    word.place, stateOf(word), stateOf({ ...word, ...change }),
  ]);
  if (step.every(([, before, after]) => String(before) === String(after))) return;
  steps.length = nDone;
  steps.push(step);
  redo();
}

function redo() {
  if (nDone === steps.length) return;
  const step = steps[nDone++];
  for (const [place, , after] of step) setState(place, after);
  settle(step);
}

function undo() {
  if (!nDone) return;
  const step = steps[--nDone];
  for (const [place, before] of step) setState(place, before);
  settle(step);
}

function settle(step) {
  isUnsaved = true;
  store("steps", steps.slice(0, nDone));
  select(words[step[0][0]]);
}

/** The next word gains or loses its capital with the end of the sentence. */
function setMark(text) {
  const mark = text === current.ownMark ? AS_RESTORED : NO_MARK + settings.marks.indexOf(text);
  const changes = [[current, { mark, accepted: true }]];
  const ends = endsSentence({ ...current, mark }), next = current.following;
  if (next && ends !== endsSentence(current)) {
    const [from, to] = ends ? [LOWER, CAPITAL] : [CAPITAL, LOWER];
    const isName = capitalVotes.get(nameKey(next)) > 0;
    const twin = next.case & TWIN;
    if (formOf(next) === next.forms[twin + from] && (ends || !isName)) {
      changes.push([next, { case: next.forms.indexOf(next.forms[twin + to]) }]);
    }
  }
  commit(changes);
}

function setCase(form) {
  commit([[current, { case: current.forms.indexOf(form), accepted: true }]]);
}

function formsOf(word) {
  const twin = word.case & TWIN;
  return [...new Set([LOWER, CAPITAL, UPPER, AS_RESTORED].map((n) => word.forms[twin + n]))];
}

const hasOpeners = words[0]?.forms.length > TWIN;

function toggleOpener() {
  commit([[current, { case: current.case ^ TWIN, accepted: true }]]);
}

function nextCase() {
  const forms = formsOf(current);
  setCase(forms[(forms.indexOf(formOf(current)) + 1) % forms.length]);
}

function accept() {
  commit([[current, { accepted: true }]]);
  jump(1);
}

// What the browser remembers

const storageKey = (name) => `spacy-punct/1/${settings.id}/${name}`;
let canStore = true;

function store(name, value) {
  try {
    localStorage.setItem(storageKey(name), JSON.stringify(value));
  } catch {
    canStore = false;
    byId("warning").hidden = false;
    byId("warning").textContent = "This browser cannot remember your corrections. Save before you leave.";
  }
}

function stored(name) {
  try {
    return JSON.parse(localStorage.getItem(storageKey(name)));
  } catch {
    return null;
  }
}

function loadSteps() {
  for (const [place, before] of steps.slice(0, nDone).flat().reverse()) setState(place, before);
  steps = stored("steps") ?? [];
  nDone = steps.length;
  for (const [place, , after] of steps.flat()) setState(place, after);
}

// Drawing. A paragraph gets an element for each word only when it comes near the screen.

const wordAt = new WeakMap();

function draw(paragraph) {
  if (paragraph.words[0].span) return;
  const nodes = document.createDocumentFragment();
  for (const word of paragraph.words) {
    if (word.flags & SPACED && nodes.firstChild) nodes.append(" ");
    word.span = nodes.appendChild(document.createElement("span"));
    wordAt.set(word.span, word);
    paint(word);
  }
  paragraph.element.replaceChildren(nodes);
}

function paint(word) {
  if (!word?.span) return;
  const text = textOf(word);
  if (word.span.textContent !== text) word.span.textContent = text;
  const classes = {
    locked: word.place < 0, doubtful: isDoubtful(word), edited: isEdited(word),
    case: word.flags & CASE_IN_DOUBT, current: word === current, playing: word === playing,
  };
  word.span.className = Object.keys(classes).filter((name) => classes[name]).join(" ");
}

function choiceButton(label, title, action) {
  const button = document.createElement("button");
  Object.assign(button, { textContent: label, title, onclick: action });
  return button;
}

function showControls() {
  const forms = formsOf(current);
  [...byId("cases").children].forEach((button, number) => {
    button.hidden = number >= forms.length;
    button.textContent = forms[number] ?? "";
    button.setAttribute("aria-pressed", forms[number] === formOf(current));
  });
  [...byId("marks").children].forEach((button, number) => {
    const mark = settings.marks[number];
    button.setAttribute("aria-pressed", mark === undefined ? formOf(current).includes("¿") : mark === markOf(current));
  });
  byId("undo").disabled = !nDone;
  byId("redo").disabled = nDone === steps.length;
  byId("left").textContent = `${words.filter(isDoubtful).length.toLocaleString()} to check`;
  const recording = recordings.get(current.paragraph.recording);
  byId("pick").textContent = recording?.name ?? "Choose audio…";
  byId("play").hidden = !recording;
  const doubt = isDoubtful(current) ? `, check the ${current.flags & CASE_IN_DOUBT ? "case" : "mark"}` : "";
  const settled = isEdited(current) ? "changed" : "accepted";
  say(`“${textOf(current)}” · ${current.accepted ? settled : `${current.sure}% sure${doubt}`}`);
}

function say(message) {
  byId("status").textContent = message;
}

function setThreshold(value) {
  byId("threshold").value = value;
  threshold = Number(byId("threshold").value);
  byId("percent").textContent = `${threshold}%`;
  words.forEach(paint);
  select(current, false);
}

// Moving

function select(word, scrolls = true) {
  if (!word) return;
  const before = current;
  current = word;
  draw(word.paragraph);
  paint(before);
  paint(word);
  showControls();
  store("view", { place: word.place, threshold });
  if (scrolls) reveal(word);
}

function isInView(word) {
  const box = word.span.getBoundingClientRect();
  const [top, bottom] = ["header", "footer"].map((tag) => document.querySelector(tag).getBoundingClientRect());
  return box.top > top.bottom + box.height && box.bottom < bottom.top - 2 * box.height;
}

function reveal(word) {
  if (!isInView(word)) word.span.scrollIntoView({ block: "center" });
}

/** Go to the next doubtful word in this direction, and on from the other end. */
function jump(direction) {
  for (let n = 1; n <= words.length; n++) {
    const word = words.at((current.place + direction * n) % words.length);
    if (isDoubtful(word)) {
      select(word);
      if (!audio.paused) play(LEAD_IN);
      return;
    }
  }
  say("No doubtful word is left. Press ] to highlight more, or S to save.");
}

/** Go to the nearest word that is at least this far up or down. */
function moveBy(direction, distance) {
  const from = current.span.getClientRects()[0], middle = from.left + from.width / 2;
  let best = null, bestTop, bestGap = Infinity;
  for (let place = current.place + direction; words[place]; place += direction) {
    draw(words[place].paragraph);
    const box = words[place].span.getClientRects()[0];
    if (direction * (box.top - from.top) < distance) continue;
    if (best && Math.abs(box.top - bestTop) > from.height / 2) break;
    const gap = Math.abs(box.left + box.width / 2 - middle);
    if (gap < bestGap) [best, bestTop, bestGap] = [words[place], box.top, gap];
  }
  select(best ?? words.at(direction > 0 ? -1 : 0));
}

// Audio

const recordings = new Map();
const hasTimes = words.some((word) => word.time !== null);
let playing = null, heard = [];

function pickAudio() {
  if (hasTimes) byId("file").click();
  else say("This text has no times, so there is nothing to play.");
}

function useAudio() {
  const [file] = byId("file").files;
  if (!file) return;
  audio.pause();
  recordings.set(current.paragraph.recording, { name: file.name, url: URL.createObjectURL(file) });
  byId("file").value = "";
  showControls();
  main.focus({ preventScroll: true });
  say("Click a word or press Space to play from there.");
}

function play(leadIn = 0) {
  const number = current.paragraph.recording, recording = recordings.get(number);
  if (!recording) return audio.pause();
  if (audio.src !== recording.url) {
    audio.src = recording.url;
    heard = words.filter((word) => word.paragraph.recording === number && word.time !== null);
    heard.sort((a, b) => a.time - b.time);
  }
  const timed = words.findLast((word) => word.place <= current.place && word.time !== null);
  const time = timed?.paragraph.recording === number ? timed.time : 0;
  audio.currentTime = Math.max(time - leadIn, 0);
  audio.play().catch((error) => {
    if (error.name !== "AbortError") say(`This browser cannot play ${recording.name}.`);
  });
}

function togglePlay() {
  if (!audio.paused) audio.pause();
  else if (recordings.has(current.paragraph.recording)) play();
  else pickAudio();
}

/** Underline the word that is heard, and follow it unless the reader has scrolled away. */
function followAudio() {
  const before = playing, now = audio.currentTime;
  playing = audio.paused ? null : heard.findLast((word) => word.time <= now);
  byId("play").textContent = audio.paused ? "Play" : "Pause";
  if (playing === before) return;
  paint(before);
  if (!playing) return;
  draw(playing.paragraph);
  paint(playing);
  if (before && isInView(before)) reveal(playing);
}

// Saving

function join(someWords) {
  return someWords.map((word) => (word.flags & SPACED ? " " : "") + textOf(word)).join("").trim();
}

/** The paragraphs, of which two are one if the sentence end between them has been removed. */
function joinedParagraphs() {
  const joined = [];
  for (const paragraph of paragraphs) {
    const last = joined.at(-1);
    if (paragraph.opensTurn || endsSentence(last.words.at(-1))) joined.push({ ...paragraph });
    else last.words = last.words.concat(paragraph.words);
  }
  return joined;
}

function readingText() {
  const texts = joinedParagraphs().map((p) => (p.label ? `${p.label}: ` : "") + join(p.words));
  return texts.join("\n\n") + "\n";
}

/** A paragraph a line, and a blank line between texts. */
function trainingText() {
  const texts = [];
  for (const paragraph of joinedParagraphs()) {
    if (paragraph.opensText) texts.push("");
    const line = join(paragraph.words.filter((word) => word.flags & SPEECH));
    if (line) texts[texts.length - 1] += line + "\n";
  }
  return texts.filter(Boolean).join("\n");
}

/** Fill in the file's template, as `Template.render` in template.py does. */
async function correctedFile() {
  const packed = new Blob([Uint8Array.from(atob(settings.file), (char) => char.charCodeAt(0))]);
  const stream = packed.stream().pipeThrough(new DecompressionStream("gzip"));
  const { fields, tables, end, bom, bytes, renumbers } = await new Response(stream).json();
  const choices = byTrack.flatMap((word) => [word.case, sharesPeriod(word) ? NO_MARK : word.mark]);
  const parts = [];
  for (const [before, slots, delimiters, exceptions] of fields) {
    let text = "";
    for (let n = 0; n < slots.length; n += 2) text += tables[slots[n + 1]][choices[slots[n]]];
    if ([...delimiters].some((char) => text.includes(char))) text = `"${text.replaceAll('"', '""')}"`;
    parts.push(before, Object.hasOwn(exceptions, text) ? exceptions[text] : text);
  }
  const encoded = [...bom];
  const file = parts.join("") + end;
  for (const char of renumbers ? renumbered(file) : file) {
    for (const byte of bytes[char]) encoded.push(byte);
  }
  return new Uint8Array(encoded);
}

/** Number Amazon's items by their places, as `_renumber` in aws.py does. A new mark has its word's id. */
function renumbered(file) {
  const parsed = JSON.parse(file), places = [];
  parsed.results.items.forEach(({ id }, place) => (places[id] ??= []).push(place));
  // For each id in the file's order, whether it is an item's and not a segment's.
  function* kinds(node) {
    for (const [key, value] of Object.entries(node ?? {})) {
      if (key === "id" && Number.isInteger(value)) yield "type" in node;
      else if (typeof value === "object") yield* kinds(value);
    }
  }
  const isItem = kinds(parsed);
  let last = null, nSeen = 0;
  return file
    .replace(/("id"\s*:\s*)(\d+)/g, (match, key, id) => {
      if (!isItem.next().value) return match;
      [last, nSeen] = [id, id === last ? nSeen + 1 : 0];
      return places[id] ? key + places[id][nSeen % places[id].length] : match;
    })
    .replace(/("items"\s*:\s*\[\s*)(\d+(?:(\s*,\s*)\d+)*)/g, (_, key, ids, comma = ", ") => {
      return key + ids.match(/\d+/g).flatMap((id) => places[id] ?? []).join(comma);
    });
}

function download(content, ending) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = settings.stem + ending;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  isUnsaved = false;
  say(`Saved as ${link.download} among your downloads.`);
}

// Keys and clicks

const openSaving = () => byId("saving").showModal();
const openKeys = () => byId("keys").showModal();

const KEYS = {
  "n": () => jump(1),
  "shift+n": () => jump(-1),
  "c": nextCase,
  ...(hasOpeners && { "¿": toggleOpener }),
  "backspace": () => setMark(""),
  "delete": () => setMark(""),
  "u": undo,
  "ctrl+z": undo,
  "shift+u": redo,
  "ctrl+shift+z": redo,
  "ctrl+y": redo,
  "[": () => setThreshold(threshold - 5),
  "]": () => setThreshold(threshold + 5),
  "a": pickAudio,
  "s": openSaving,
  "ctrl+s": openSaving,
  "h": openKeys,
  "escape": () => main.focus({ preventScroll: true }),
  ...Object.fromEntries(settings.marks.slice(1).map((mark) => [mark.trim(), () => setMark(mark)])),
};
// A button or the slider that has the focus keeps these for itself.
const TEXT_KEYS = {
  "enter": accept,
  " ": togglePlay,
  "arrowleft": () => select(words[current.place - 1]),
  "arrowright": () => select(words[current.place + 1]),
  "arrowup": () => moveBy(-1, 12),
  "arrowdown": () => moveBy(1, 12),
  "pageup": () => moveBy(-1, innerHeight / 2),
  "pagedown": () => moveBy(1, innerHeight / 2),
  "home": () => select(words[0]),
  "end": () => select(words.at(-1)),
};

function onKey(event) {
  // Some keyboards type a mark with Shift, AltGr or Option.
  const isSign = /^[^\p{L}\s]$/u.test(event.key);
  if (document.querySelector("dialog[open]") || (event.altKey && !isSign)) return;
  const hasControl = event.metaKey || (event.ctrlKey && !event.altKey);
  const name = (hasControl ? "ctrl+" : "") + (event.shiftKey && !isSign ? "shift+" : "") + event.key.toLowerCase();
  const action = KEYS[name] ?? (event.target.matches("button, input") ? null : TEXT_KEYS[name]);
  if (!action) return;
  event.preventDefault();
  action();
}

function onClick(event) {
  const word = wordAt.get(event.target);
  if (!word || word.place < 0) return;
  select(word, false);
  play();
}

function start() {
  const view = stored("view");
  const paragraphAt = new Map(paragraphs.map((paragraph) => [paragraph.element, paragraph]));
  const observer = new IntersectionObserver((entries) => {
    for (const entry of entries) if (entry.isIntersecting) draw(paragraphAt.get(entry.target));
  }, { rootMargin: "100% 0px" });
  for (const element of paragraphAt.keys()) observer.observe(element);

  for (const number of current.forms.slice(0, TWIN).keys()) {
    byId("cases").append(choiceButton("", "Change the case (C)", () => setCase(formsOf(current)[number])));
  }
  for (const mark of settings.marks) {
    const title = mark ? `Put ${mark} after the word` : "Remove the mark (Backspace)";
    byId("marks").append(choiceButton(mark || "No mark", title, () => setMark(mark)));
  }
  if (hasOpeners) {
    byId("marks").append(choiceButton("¿", "Put ¿ before the word, or remove it", toggleOpener));
  }
  const clicks = {
    "previous": () => jump(-1), "next": () => jump(1), undo, redo, accept,
    "help": openKeys, "save": openSaving, "pick": pickAudio, "play": togglePlay,
    "save-file": async () => download(await correctedFile(), `.corrected${settings.suffix}`),
    "save-text": () => download(readingText(), ".reading.txt"),
    "save-training": () => download(trainingText(), ".training.txt"),
  };
  for (const [id, action] of Object.entries(clicks)) byId(id).onclick = action;
  byId("save-file").disabled = !settings.file;
  byId("save-file").lastElementChild.textContent = settings.file
    ? `${settings.stem}${settings.suffix} in its own format, with your marks and capitals.`
    : "This file is too long, or laid out in a way that the page cannot write.";
  byId("sound").hidden = !hasTimes;
  byId("threshold").oninput = (event) => setThreshold(event.target.value);
  byId("file").onchange = useAudio;
  audio.onplay = audio.onpause = followAudio;
  setInterval(followAudio, 80);
  main.onclick = onClick;
  addEventListener("keydown", onKey);
  // After the mouse has used a control, Enter and Space belong to the text again.
  addEventListener("click", (event) => {
    if (event.detail && !document.querySelector("dialog[open]")) main.focus({ preventScroll: true });
  });
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.onclose = () => main.focus({ preventScroll: true });
  }
  addEventListener("storage", (event) => {
    if (event.key !== storageKey("steps")) return;
    loadSteps();
    showControls();
  });
  addEventListener("beforeunload", (event) => {
    if (isUnsaved && !canStore) event.preventDefault();
  });

  document.body.classList.add("ready");
  history.scrollRestoration = "manual";
  loadSteps();
  setThreshold(view?.threshold ?? threshold);
  select(words[view?.place] ?? words.find(isDoubtful) ?? current);
  main.focus({ preventScroll: true });
  if (!view) say("Highlighted words are doubtful. Type a mark, press C for the case, or Enter to accept.");
}

if (words.length) start();
