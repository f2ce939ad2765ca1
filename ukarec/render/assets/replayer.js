// Moves between frames: buttons, keys, autoplay and links. It knows nothing of the game's rules.

const PACE_MS = 1000;
const READING_MS_PER_LETTER = 40;
const root = byId("replayer");
const dialog = byId("dialog");
const buttonFor = (action) => root.querySelector(`[data-do="${action}"]`);

let game = null;
let gameKey = null;
let findings = [];
let at = { hand: 0, step: 0, line: 0 };
let timer = null;

const hand = () => game.hands[at.hand];
const reel = () => (at.line ? hand().lines[at.line] : hand());
const lastStep = (of) => of.frames.length - 1;
const asides = () => reel().asides[at.step] ?? [];
const reveal = (element) => element.scrollIntoView({ block: "nearest" });
const clamp = (value, most) => Math.max(0, Math.min(Math.trunc(value) || 0, most));
const atTheEnd = () => at.step === lastStep(reel()) && (at.line > 0 || at.hand === game.hands.length - 1);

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

function remember(hash) {
  try {
    history.replaceState(null, "", hash || location.href.split("#")[0]);
  } catch {
    // Some mail previews forbid it, and Safari limits its rate. Stepping must go on all the same.
  }
}

function show() {
  const frame = Object.assign({}, ...reel().frames.slice(0, at.step + 1));
  const scored = !at.line && at.step === lastStep(hand());
  const hadFocus = root.contains(document.activeElement);
  drawFrame(game, hand(), frame, asides(), scored ? hand().after : hand().before);
  root.classList.toggle("uk-in-line", at.line > 0);
  byId("line-bar").hidden = !at.line;
  Object.assign(byId("slider"), { max: lastStep(reel()), value: at.step });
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
  buttonFor("link").textContent = "Copy link";
  if (hadFocus && (!root.contains(document.activeElement) || !document.activeElement.offsetParent)) {
    root.focus({ preventScroll: true });
  }
}

function go(handIndex, step, line = 0) {
  at = { hand: clamp(handIndex, game.hands.length - 1), step: 0, line };
  at.step = clamp(step, lastStep(reel()));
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
  if (atTheEnd() || asides().some(([kind]) => kind === "finding")) return pause();
  const letters = asides().reduce((sum, [, , text]) => sum + text.length, 0);
  const isResult = at.step === lastStep(reel());
  timer = setTimeout(playOn, PACE_MS * (isResult ? 3 : 1) + letters * READING_MS_PER_LETTER);
  buttonFor("play").textContent = "Pause";
}

const actions = {
  forward() {
    if (at.step < lastStep(reel())) go(at.hand, at.step + 1, at.line);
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
    reveal(byId("felt"));
  },
  enter(line) {
    go(at.hand, 1, Number(line));
    reveal(byId("felt"));
  },
  read: () => reveal(byId("asides")),
  leave: () => at.line && go(at.hand, reel().from),
  finding() {
    const step = at.line ? reel().from : at.step;
    const next = findings.find(([h, s]) => h > at.hand || (h === at.hand && s > step)) ?? findings[0];
    if (!next) return;
    go(...next);
    actions.read();
  },
  play() {
    if (atTheEnd()) go(at.line ? at.hand : 0, 0, at.line);
    playOn();
  },
  async link() {
    const link = location.href.split("#")[0] + address();
    try {
      await navigator.clipboard.writeText(link);
      buttonFor("link").textContent = "Copied";
    } catch {
      prompt("Copy this link:", link);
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
  Escape: "leave",
};

function onKey(event) {
  const action = KEYS[event.key];
  if (!action || !game || event.altKey || event.ctrlKey || event.metaKey || (dialog && !dialog.open)) return;
  // Where the replayer shares a page with a text, the keys that scroll are its own only while it has the focus.
  const sharesPage = root.closest("[data-uk-shared]") && !root.contains(event.target);
  if (sharesPage || (action === "leave" && !at.line) || (action === "play" && event.target.closest("button, a"))) return;
  event.preventDefault();
  act(action);
}

function load(key, data) {
  [gameKey, game] = [key, data];
  findings = game.hands.flatMap(({ asides }, index) =>
    Object.keys(asides)
      .filter((step) => asides[step].some(([kind]) => kind === "finding"))
      .map((step) => [index, Number(step)]),
  );
  buttonFor("finding").hidden = !findings.length;
  drawHandList(game);
  if (dialog) [byId("title").textContent, byId("details").textContent] = [game.title, game.details];
}

async function followLink() {
  const hash = location.hash;
  const asked = new URLSearchParams(hash.slice(1));
  const key = dialog ? asked.get("replay") : "";
  const store = [...document.querySelectorAll("[data-uk-game]")].find((element) => element.dataset.ukGame === key);
  pause();
  if (!store) return dialog.close();
  if (key !== gameKey) {
    const packed = store.type !== "application/json";
    if (packed && !window.DecompressionStream) {
      byId("trouble").hidden = false;
      return dialog?.showModal();
    }
    const data = packed ? await unpack(store) : JSON.parse(store.textContent);
    if (hash !== location.hash) return;
    load(key, data);
  } else if (!dialog && hash && !asked.has("hand")) return;
  const index = Math.max(0, game.hands.findIndex(({ number }) => number === Number(asked.get("hand"))));
  const line = Number(asked.get("line"));
  at = { hand: index, step: 0, line: line in game.hands[index].lines ? line : 0 };
  at.step = clamp(asked.get("move") === "end" ? Infinity : asked.get("move"), lastStep(reel()));
  root.hidden = false;
  show();
  if (dialog && !dialog.open) dialog.showModal();
  if (dialog || asked.has("hand")) root.focus({ preventScroll: true });
  if (asked.has("hand") && root.closest("[data-uk-shared]")) root.scrollIntoView();
}

(dialog ?? root).addEventListener("click", (event) => {
  const button = event.target.closest("[data-do]");
  if (button) act(button.dataset.do, button.dataset.value);
});
byId("slider").addEventListener("input", (event) => {
  pause();
  go(at.hand, event.target.value, at.line);
});
dialog?.addEventListener("close", () => {
  if (dialog.open) return;
  pause();
  if (new URLSearchParams(location.hash.slice(1)).has("replay")) remember("");
});
// A link to the step already in the address bar fires no hashchange.
document.addEventListener("click", (event) => {
  if (location.hash && event.target.closest("a")?.hash === location.hash) followLink();
});
document.addEventListener("keydown", onKey);
addEventListener("hashchange", followLink);
followLink();
