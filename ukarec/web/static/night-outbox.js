// The outbox. An entry is kept on the phone, shown, and sent again until the server has saved or refused it.
// It belongs to one table on one night, and is sent only from that table's pages, under the code that they have.
"use strict";

const outbox = (() => {
  const PREFIX = "ukarec-entry-", RETRY_MS = 2000, REFUSED_RETRY_MS = 10000;
  const SEND_AGAIN = [0, 403, 408, 429, 502, 503, 504, 507];
  const { root, place, called } = document.getElementById("sending").dataset;
  // Holds this page's entries too, for a browser that allows no storage.
  const unstored = new Map();
  // What to do with the refusal of an entry made on this page. It returns whether it has shown the refusal.
  const refusers = new Map();
  // Entries that are saved, but that this page is too old to show.
  let saved = [];
  let isSending = false, isStalled = false, timer, lastStatus;

  function everything() {
    const found = new Map(unstored);
    try {
      for (const name of Object.keys(localStorage).filter((one) => one.startsWith(PREFIX))) {
        const entry = JSON.parse(localStorage.getItem(name));
        found.set(entry.id, entry);
      }
    } catch {}
    return [...found.values()].sort((one, other) => one.order - other.order);
  }

  const isOurs = (entry) => place && entry.place === place && !entry.isSetAside;
  const isRefusedHand = (entry) => entry.refusal && entry.fields.action === "add";

  // Whatever was entered after a refused hand may be wrongly numbered, so it waits until that hand is dealt with.
  function unsent() {
    const ours = everything().filter(isOurs), question = ours.findIndex(isRefusedHand);
    return ours.slice(0, question < 0 ? undefined : question).filter((entry) => !entry.refusal);
  }

  const pathHere = () => location.pathname.slice(root.length) + location.search;

  function keep(entry) {
    try {
      localStorage.setItem(PREFIX + entry.id, JSON.stringify(entry));
    } catch {
      unstored.set(entry.id, entry);
    }
  }

  function forget(entry) {
    unstored.delete(entry.id);
    try {
      localStorage.removeItem(PREFIX + entry.id);
    } catch {}
  }

  // Plain HTTP on a network has no crypto.randomUUID.
  const newId = () => [...crypto.getRandomValues(new Uint8Array(12))].map((byte) => byte.toString(16).padStart(2, "0")).join("");

  function add(entry, showRefusal) {
    const id = newId(), order = entry.order ?? Math.max(Date.now(), ...everything().map((one) => one.order + 1));
    keep({ ...entry, id, order, place, called, path: pathHere(), fields: { ...entry.fields, id } });
    refusers.set(id, showRefusal);
    live.outdate();
    send();
  }

  function answerIn(text) {
    try {
      return JSON.parse(text);
    } catch {
      return {};
    }
  }

  function refuse(entry, { error, field }, status) {
    // A hand that was taken back before it was sent needs no answer.
    const takingBack = unsent().find(({ fields }) => fields.action === "remove" && fields.seen === entry.id);
    if (takingBack) forget(takingBack);
    if (takingBack || refusers.get(entry.id)?.(field, error)) forget(entry);
    else keep({ ...entry, refusal: error, mayRetry: status !== 409 && !field });
  }

  // Returns whether the server gave an answer. A Wi-Fi sign-in page is none, whatever its status.
  async function deliver(entry) {
    const body = new URLSearchParams(entry.fields);
    const { status, text } = await live.ask(root + entry.path, { method: "POST", body, headers: { Accept: "application/json" } });
    lastStatus = status;
    const answer = answerIn(text), isSaved = answer.saved === entry.id;
    if (!isSaved && (SEND_AGAIN.includes(status) || !answer.error)) return false;
    if (isSaved) forget(entry), saved.push(entry);
    else refuse(entry, answer, status);
    refusers.delete(entry.id);
    // Back must not return to a form that has been dealt with.
    if (entry.then && entry.path === pathHere() && (isSaved || status === 409)) location.replace(root + entry.then);
    return true;
  }

  const announce = () => dispatchEvent(new Event("outboxchange"));

  async function send() {
    announce();
    if (isSending) return;
    isSending = true;
    clearTimeout(timer);
    const wasWaiting = unsent().length > 0;
    let entry, isOutdated = false;
    while ((entry = unsent()[0]) && !(isStalled = !(await deliver(entry)))) {
      // A form that leads elsewhere must keep what was typed in it.
      isOutdated ||= !(entry.then && entry.path === pathHere());
      announce();
    }
    isSending = false;
    announce();
    if (entry && lastStatus === 403) {
      live.signal(`${live.trouble(403)} Scan the new one to send these, or show them to the secretary if the night is over.`);
      // The code works again if the secretary only had another club open.
      timer = setTimeout(send, REFUSED_RETRY_MS);
    } else if (entry) {
      live.signal(`${live.trouble(lastStatus)} Carry on: ${unsent().length} kept to send.`);
      timer = setTimeout(send, RETRY_MS);
    } else if (wasWaiting) {
      live.signal("");
      if (isOutdated) live.refresh(true);
    }
  }

  live.holdWhile(() => unsent().length > 0);
  addEventListener("swapped", () => ((saved = []), announce()));
  for (const name of ["online", "pageshow", "storage"]) addEventListener(name, send);
  document.addEventListener("visibilitychange", send);

  return {
    add,
    root,
    unsent,
    change: (entry, changes) => (keep({ ...entry, ...changes }), send()),
    forget: (entry) => (forget(entry), send()),
    isStalled: () => isStalled,
    ours: () => everything().filter(isOurs),
    others: () => everything().filter((entry) => !isOurs(entry)),
    // All that this page does not show yet, in order.
    pending: () => [...saved, ...unsent()],
  };
})();
