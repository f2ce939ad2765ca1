// Moves between frames: buttons, keys, autoplay and links. It knows nothing of the game's rules.

const PACE_MS = 1000;
const READING_MS_PER_LETTER = 40;
const root = byId("replayer");
const dialog = byId("dialog");
const buttonFor = (action) => root.querySelector(`[data-do="${action}"]`);

let game = null;
let gameKey = null;
let findings = [];
let remarks = [];
let drawnHand = null;
let at = { hand: 0, step: 0, line: 0 };
let timer = null;
let readingAt = null;

const hand = () => game.hands[at.hand];
const timeline = () => (at.line ? hand().lines[at.line] : hand());
const lastStep = (of) => of.frames.length - 1;
const asides = () => timeline().asides[at.step] ?? [];
const reveal = (element) => element.scrollIntoView({ block: "nearest" });
const clamp = (value, most) => Math.max(0, Math.min(Math.trunc(value) || 0, most));
const atTheEnd = () => at.step === lastStep(timeline()) && (at.line > 0 || at.hand === game.hands.length - 1);

// Safari before 15.4 has no <dialog>, and shows one like any other part of the page.
if (dialog && !dialog.showModal) {
  Object.assign(dialog.style, { display: "block", position: "fixed", top: 0, left: 0, height: "100%", overflow: "auto", zIndex: 10 });
  dialog.hidden = true;
  dialog.showModal = () => Object.assign(dialog, { hidden: false, open: true });
  dialog.close = () => {
    if (!dialog.open) return;
    Object.assign(dialog, { hidden: true, open: false });
    dialog.dispatchEvent(new Event("close"));
  };
}

async function unpack(store) {
  const bytes = Uint8Array.from(atob(store.textContent), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

function address() {
  const parts = new URLSearchParams(dialog ? { replay: gameKey } : {});
  parts.set("hand", hand().number);
  if (at.line) parts.set("line", at.line);
  parts.set("move", !at.line && at.step === lastStep(hand()) ? "end" : at.step);
  return `#${parts}`;
}

function placeInWords() {
  const step = !at.line && at.step === lastStep(hand()) ? "result" : `move ${at.step}`;
  return `Hand ${hand().number}, ${at.line ? `line ${at.line}, ` : ""}${step}`;
}

// Goes as near as it can to a hand, line and move or trick given as text, and says what is not there.
function goToPlace(number, line, move, trick) {
  const [first, last] = [game.hands[0].number, game.hands[game.hands.length - 1].number];
  const index = number === null ? 0 : game.hands.findIndex((one) => one.number === Number(number));
  const found = game.hands[Math.max(index, 0)];
  at = { hand: Math.max(index, 0), step: 0, line: index >= 0 && Object.keys(found.lines).includes(String(line)) ? Number(line) : 0 };
  const end = lastStep(timeline());
  let missing = "";
  if (index < 0) {
    missing = `There is no hand ${number} here, only ${first === last ? `hand ${first}` : `hands ${first} to ${last}`}.`;
  } else if (line && !at.line) {
    missing = `Hand ${found.number} has no line ${line}.`;
  } else if (trick) {
    const lead = timeline().frames.findIndex((frame) => frame[`t${Number(trick)}`]);
    at.step = Math.max(lead, 0);
    if (lead < 0) missing = `Hand ${found.number} has no trick ${trick}.`;
  } else if (move === "finding") {
    [at.hand, at.step] = findings.find(([one]) => number === null || one === index) ?? [index, end];
  } else {
    at.step = move === "end" ? end : clamp(move, end);
    if (move && move !== "end" && Number(move) !== at.step) missing = `Hand ${found.number} has no move ${move}.`;
  }
  show();
  if (missing) Object.assign(byId("missing"), { hidden: false, textContent: `${missing} This is ${placeInWords().toLowerCase()}.` });
  return !missing;
}

function remember(hash) {
  try {
    history.replaceState(history.state, "", hash || location.href.split("#")[0]);
  } catch {
    // Some mail previews forbid it, and Safari limits its rate. Stepping must go on all the same.
  }
}

function show() {
  const frame = Object.assign({}, ...timeline().frames.slice(0, at.step + 1));
  const scored = !at.line && at.step === lastStep(hand());
  const hadFocus = root.contains(document.activeElement);
  drawFrame(game, hand(), frame, asides(), scored);
  root.classList.toggle("uk-in-line", at.line > 0);
  byId("line-bar").hidden = !at.line;
  Object.assign(byId("slider"), { max: lastStep(timeline()), value: at.step });
  byId("slider").setAttribute("aria-valuetext", frame.say);
  byId("hands").querySelector("[aria-current]")?.removeAttribute("aria-current");
  byId("hands").children[at.hand].firstChild.setAttribute("aria-current", "true");
  const spent = {
    back: !at.line && !at.hand && !at.step,
    previousHand: !at.line && !at.hand && !at.step,
    forward: atTheEnd(),
    nextHand: !at.line && atTheEnd(),
  };
  for (const [action, isSpent] of Object.entries(spent)) buttonFor(action).setAttribute("aria-disabled", isSpent);
  buttonFor("read").hidden = !asides().length;
  buttonFor("copy").textContent = "Copy";
  byId("place").value = placeInWords();
  byId("missing").hidden = true;
  if (drawnHand !== hand()) drawRemarkList((drawnHand = hand()));
  if (hadFocus && (!root.contains(document.activeElement) || !document.activeElement.offsetParent)) {
    root.focus({ preventScroll: true });
  }
}

function go(handIndex, step, line = 0) {
  at = { hand: clamp(handIndex, game.hands.length - 1), step: 0, line };
  at.step = clamp(step, lastStep(timeline()));
  show();
  remember(address());
}

function pause() {
  clearTimeout(timer);
  timer = null;
  buttonFor("play").textContent = "Play";
}

function playOn() {
  actions.forward();
  if (atTheEnd() || asides().some(isFinding)) return pause();
  const letters = asides().reduce((sum, [, , text]) => sum + text.length, 0);
  const isResult = at.step === lastStep(timeline());
  timer = setTimeout(playOn, PACE_MS * (isResult ? 3 : 1) + letters * READING_MS_PER_LETTER);
  buttonFor("play").textContent = "Pause";
}

function goToNext(places) {
  const step = at.line ? timeline().from : at.step;
  const next = places.find(([h, s]) => h > at.hand || (h === at.hand && s > step)) ?? places[0];
  if (!next) return;
  go(...next);
  actions.read();
}

const actions = {
  forward() {
    if (at.step < lastStep(timeline())) go(at.hand, at.step + 1, at.line);
    else if (!atTheEnd()) go(at.hand + 1, 0);
  },
  back() {
    if (at.step) go(at.hand, at.step - 1, at.line);
    else if (at.line) actions.leave();
    else if (at.hand) go(at.hand - 1, Infinity);
  },
  first: () => go(at.hand, 0, at.line),
  last: () => go(at.hand, Infinity, at.line),
  previousHand: () => go(at.step || at.line ? at.hand : at.hand - 1, 0),
  nextHand: () => go(at.hand + 1, at.hand === game.hands.length - 1 ? Infinity : 0),
  open(index) {
    go(index, 0);
    showTheTable();
  },
  enter(line) {
    go(at.hand, 1, Number(line));
    showTheTable();
  },
  read() {
    // An upright phone's table makes room for a few lines, so that the scoreboard does not slide over the top hand.
    root.style.setProperty("--reading", `min(${byId("asides").offsetHeight + 16}px, 10rem)`);
    reveal(byId("asides"));
  },
  leave: () => at.line && go(at.hand, timeline().from),
  finding: () => goToNext(findings),
  comment: () => goToNext(remarks),
  jump(step) {
    go(at.hand, step);
    actions.read();
  },
  goTo() {
    const typed = byId("place").value.toLowerCase().replace(/game\D*\d+/, "");
    const named = (word) => typed.match(new RegExp(`${word}\\D*?(\\d+)`))?.[1];
    const bare = typed.replace(/(hand|line|move|trick)\D*?\d+/g, "").match(/\d+/g) ?? [];
    const number = named("hand") ?? bare.shift() ?? (named("move") || named("trick") ? hand().number : JSON.stringify(typed.slice(0, 20)));
    const move = /result|end/.test(typed) ? "end" : (named("move") ?? bare.shift());
    if (!goToPlace(number, named("line"), move, named("trick"))) reveal(byId("missing"));
    remember(address());
  },
  play() {
    if (atTheEnd()) go(at.line ? at.hand : 0, 0, at.line);
    playOn();
  },
  // Never the page's address: that of a mailed file is a path on the sender's own machine.
  async copy() {
    byId("place").value = placeInWords();
    try {
      await navigator.clipboard.writeText(byId("place").value);
      buttonFor("copy").textContent = "Copied";
    } catch {
      byId("place").select();
    }
  },
  close: () => dialog.close(),
};

function act(action, value) {
  const wasPlaying = timer !== null;
  pause();
  if (!(action === "play" && wasPlaying)) actions[action](value);
}

const KEYS = {
  ArrowRight: "forward",
  ArrowLeft: "back",
  PageDown: "nextHand",
  PageUp: "previousHand",
  Home: "first",
  End: "last",
  " ": "play",
  f: "finding",
  F: "finding",
  c: "comment",
  C: "comment",
  Escape: "leave",
};

function onKey(event) {
  if (event.target === byId("place")) return event.key === "Enter" && act("goTo");
  const action = KEYS[event.key];
  if (!action || !game || event.altKey || event.ctrlKey || event.metaKey || (dialog && !dialog.open)) return;
  // Where the replayer shares a page with a text, the keys that scroll are its own only while it has the focus.
  const sharesPage = root.closest("[data-uk-shared]") && !root.contains(event.target);
  if (sharesPage || (action === "leave" && !at.line) || (action === "play" && event.target.closest("button, a, summary"))) return;
  event.preventDefault();
  act(action);
}

function load(key, data) {
  [gameKey, game] = [key, data];
  const placesOf = (isWanted) =>
    game.hands.flatMap(({ asides }, index) =>
      Object.keys(asides)
        .filter((step) => asides[step].some(isWanted))
        .map((step) => [index, Number(step)]),
    );
  [findings, remarks] = [placesOf(isFinding), placesOf(isRemark)];
  buttonFor("finding").hidden = !findings.length;
  buttonFor("comment").hidden = !remarks.length;
  drawHandList(game);
  if (dialog) [byId("title").textContent, byId("details").textContent] = [game.title, game.details];
}

async function followLink() {
  const hash = location.hash;
  const asked = new URLSearchParams(hash.slice(1));
  const key = dialog ? asked.get("replay") : "";
  const store = [...document.querySelectorAll("[data-uk-game]")].find((element) => element.dataset.ukGame === key);
  pause();
  if (!store) {
    dialog.close();
    // Going back, a browser may jump to the section in the address instead.
    const place = readingAt;
    if (place !== null) requestAnimationFrame(() => scrollTo(0, place));
    readingAt = null;
    return;
  }
  if (key !== gameKey) {
    const packed = store.type !== "application/json";
    if (packed && !window.DecompressionStream) {
      byId("trouble").hidden = false;
      return dialog?.showModal();
    }
    const data = packed ? await unpack(store) : JSON.parse(store.textContent);
    if (hash !== location.hash) return;
    load(key, data);
  } else if (!dialog && hash && !asked.has("hand") && !asked.has("move")) return;
  root.hidden = false;
  const isThere = goToPlace(asked.get("hand"), asked.get("line"), asked.get("move"));
  if (dialog && !dialog.open) dialog.showModal();
  const isLinked = asked.has("hand") || asked.has("move");
  if (dialog || isLinked) root.focus({ preventScroll: true });
  if (root.closest("[data-uk-shared]")) {
    if (isLinked) root.scrollIntoView();
  } else {
    showTheTable();
  }
  if (isThere && isLinked && asides().some(isFinding)) actions.read();
}

// On a short screen the heading gives way, so that all four hands are on view.
function showTheTable() {
  const { top, bottom } = byId("felt").getBoundingClientRect();
  const dock = root.querySelector(".uk-dock");
  const floor = getComputedStyle(dock).position === "sticky" ? innerHeight - dock.offsetHeight : innerHeight;
  if (top < 0 || bottom > floor) root.scrollIntoView();
}

(dialog ?? root).addEventListener("click", (event) => {
  const button = event.target.closest("[data-do]");
  if (button) act(button.dataset.do, button.dataset.value);
});
byId("slider").addEventListener("input", (event) => {
  pause();
  go(at.hand, event.target.value, at.line);
});
// A replay opened over a page is one entry in the history, so Back and Close both return to where the reader was.
dialog?.addEventListener("close", () => {
  if (dialog.open) return;
  pause();
  if (!new URLSearchParams(location.hash.slice(1)).has("replay")) return;
  if (history.state?.overThePage) history.back();
  else remember("");
});
document.addEventListener("click", (event) => {
  const hash = event.target.closest("a")?.getAttribute("href");
  if (dialog && hash?.startsWith("#replay=") && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    try {
      readingAt = scrollY;
      history.pushState({ overThePage: true }, "", hash);
      event.preventDefault();
    } catch {
      // Where that is forbidden, the link itself opens the replay.
    }
  }
  // A link to the step already in the address bar fires no hashchange.
  if (location.hash && hash === location.hash) followLink();
});
document.addEventListener("keydown", onKey);
addEventListener("hashchange", followLink);
followLink();
