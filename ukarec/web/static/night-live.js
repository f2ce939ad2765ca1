// Keeps a page up to date: asks the server whether its #live part has changed, and swaps in the new one.
// With no connection it keeps the page open, since no other could be loaded.
"use strict";

const live = (() => {
  const POLL_MS = 5000, PATIENCE_MS = 8000, PRESS_MS = 2000, TURN_MS = 12000;
  const part = () => document.getElementById("live");
  let holds = 0, isHeld = () => false, released, isCutOff = false;

  function signal(text) {
    const line = document.getElementById("signal");
    if (line.textContent !== text) line.textContent = text;
  }

  // Why a request got no proper answer.
  const TROUBLES = { 403: "This code has ended, or its club is not open.", 507: "The laptop's disk is full: tell the secretary." };
  const trouble = (status) => TROUBLES[status] ?? "No connection.";

  async function ask(address, options) {
    const patience = new AbortController();
    const timer = setTimeout(() => patience.abort(), PATIENCE_MS);
    try {
      const response = await fetch(address, { ...options, cache: "no-store", signal: patience.signal });
      isCutOff = false;
      return { status: response.status, text: await response.text(), movedTo: response.redirected && response.url };
    } catch {
      isCutOff = true;
      return { status: 0, text: "" };
    } finally {
      clearTimeout(timer);
    }
  }

  const formKey = (form) => form && `${form.dataset.entry} ${form.elements.game?.value} ${form.elements.hand?.value}`;
  const controlKey = (one) => `${formKey(one.form)} ${one.name} ${one.value} ${one.getAttribute("href")}`;

  // Choices half made are kept, unless another phone has changed what they were for.
  function swap(fresh) {
    const old = part(), focused = old.contains(document.activeElement) && controlKey(document.activeElement);
    const seen = (one) => `${controlKey(one)} ${one.form?.elements.seen?.value}`;
    const listKey = (one) => `${formKey(one.form)} ${one.name} ${one.form?.elements.seen?.value}`;
    const chosen = new Set([...old.querySelectorAll("input:checked")].map(seen));
    const picked = new Map([...old.querySelectorAll("select")].map((one) => [listKey(one), one.value]));
    const opened = new Set([...old.querySelectorAll("[open] > summary")].map((one) => one.textContent));
    old.replaceWith(fresh);
    for (const one of fresh.querySelectorAll("input")) if (chosen.has(seen(one))) one.checked = true;
    for (const one of fresh.querySelectorAll("select")) one.value = picked.get(listKey(one)) ?? one.value;
    for (const one of fresh.querySelectorAll("summary")) one.parentNode.open ||= opened.has(one.textContent);
    dispatchEvent(new Event("swapped"));
    if (!focused) return;
    const controls = [...fresh.querySelectorAll("a, button:enabled:not([hidden]), input:not([type=hidden]), select")];
    (controls.find((one) => controlKey(one) === focused) ?? controls[0])?.focus({ preventScroll: true });
  }

  // A button that is swapped while it is held down is never clicked.
  function press() {
    released = new Promise((resolve) => {
      for (const name of ["pointerup", "pointercancel", "keyup"]) addEventListener(name, () => setTimeout(resolve), { once: true });
      setTimeout(resolve, PRESS_MS);
    });
  }

  async function refresh(always) {
    const stamp = part().dataset.stamp, before = holds;
    if (stamp === undefined || isHeld()) return;
    const { status, text, movedTo } = await ask(location.href, { headers: always ? {} : { "X-Stamp": stamp } });
    signal(status === 200 || status === 204 ? "" : `${trouble(status)} This page may be out of date.`);
    await released;
    if (status !== 200 || before !== holds) return;
    if (movedTo) return location.replace(movedTo);
    const fresh = new DOMParser().parseFromString(text, "text/html").getElementById("live");
    if (fresh) swap(document.adoptNode(fresh));
  }

  async function poll() {
    if (!document.hidden) await refresh();
    setTimeout(poll, POLL_MS * (0.9 + Math.random() / 5));
  }

  function turnPage() {
    if (!document.getElementById("turning").checked) return;
    const atEnd = scrollY + innerHeight >= document.documentElement.scrollHeight - 2;
    scrollTo(0, atEnd ? 0 : scrollY + innerHeight * 0.85);
  }

  async function leaveFor(address) {
    if ((await ask("/static/icon.svg")).status) return location.assign(address);
    signal("No connection, so that page cannot open. This one still works: keep it open.");
  }

  function followLink(event) {
    const link = event.target.closest("a[href]:not([href^='#'])");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    leaveFor(link.href);
  }

  // A referee's cards are in the address, and come back with a page that is opened without them.
  function keepDraft() {
    const name = document.getElementById("draft")?.dataset.name;
    try {
      const [keptName, search] = JSON.parse(localStorage.getItem("ukarec-draft")) ?? [];
      if (name && location.search) localStorage.setItem("ukarec-draft", JSON.stringify([name, location.search]));
      else if (name && name === keptName) location.replace(location.pathname + search);
    } catch {}
  }

  keepDraft();
  document.addEventListener("click", followLink);
  addEventListener("beforeunload", (event) => isCutOff && (event.preventDefault(), (event.returnValue = true)));
  setTimeout(poll, POLL_MS);
  addEventListener("pointerdown", press);
  addEventListener("keydown", (event) => event.key === " " && press());
  if (document.getElementById("turning")) setInterval(turnPage, TURN_MS);
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
  // Back can show a page as it was long ago.
  addEventListener("pageshow", (event) => {
    if (event.persisted || performance.getEntriesByType("navigation")[0]?.type === "back_forward") refresh();
  });

  return {
    ask,
    keepDraft,
    leaveFor,
    refresh,
    signal,
    trouble,
    // An answer that was on its way is from before the latest entry, so it is dropped.
    outdate: () => holds++,
    holdWhile: (condition) => (isHeld = condition),
  };
})();
