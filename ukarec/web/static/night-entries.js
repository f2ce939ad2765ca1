// Turns a form into an entry for the outbox, and lists the entries that are not saved, with what can be done about each.
"use strict";

(() => {
  const DOUBLE_TAP_MS = 400, SAME_SPOT_PX = 24;
  let lastTap = {}, tap = {};

  function make(tag, className, ...children) {
    const element = Object.assign(document.createElement(tag), { className });
    element.append(...children);
    return element;
  }

  function button(words, act) {
    const element = make("button", "small", words);
    element.addEventListener("click", act);
    return element;
  }

  function showBeside(form, name, message) {
    const field = [...form.elements].find((one) => one.name === name && one.type !== "hidden");
    const place = field?.closest(".field");
    if (!place || !form.isConnected) return false;
    const problem = Object.assign(make("span", "problem", message), { id: `${name}-problem` });
    problem.setAttribute("role", "alert");
    place.append(problem);
    place.closest("details")?.setAttribute("open", "");
    field.setAttribute("aria-invalid", "true");
    field.setAttribute("aria-describedby", problem.id);
    field.focus();
    return true;
  }

  function clearProblems(form) {
    form.querySelectorAll(".problem").forEach((one) => one.remove());
    form.querySelectorAll("[aria-invalid]").forEach((one) => one.removeAttribute("aria-invalid"));
  }

  // An entry builds on the last from this phone that changed the same part of the game, even before that is sent.
  function builtOn(part, { game, hand }) {
    const changes = outbox.pending().filter((one) => one.fields.game === game && !/call|start/.test(one.fields.action));
    const ofTheHand = changes.filter(({ fields }) => fields.hand === hand && fields.action !== "dealer");
    return { all: changes, hand: ofTheHand }[part]?.pop()?.id;
  }

  // `chosen` are the form's choices and the button that was pressed. `order` puts it before others that wait.
  function enter(form, chosen, order) {
    const fields = Object.fromEntries([...new FormData(form), ...chosen.filter((one) => one.name).map((one) => [one.name, one.value])]);
    if ("seen" in fields) fields.seen = builtOn(form.dataset.part, fields) ?? fields.seen;
    const choices = chosen.filter((one) => one.dataset.says).map((one) => [one.name, one.dataset.says]);
    const words = [...choices.map(([, says]) => says), ...[...form.querySelectorAll(".figures input")].map((one) => one.value)];
    const says = [`${form.dataset.says} ${fields.hand ?? ""}`.trim(), words.join(", ")].filter(Boolean).join(": ");
    const then = form.dataset.then?.slice(outbox.root.length);
    outbox.add({ fields, choices, says, then, order }, (field, error) => then && showBeside(form, field, error));
  }

  function clearChoices(form, pressed) {
    form.querySelectorAll("input:checked").forEach((one) => (one.checked = false));
    form.querySelectorAll("input[type=radio][value='']").forEach((one) => (one.checked = true));
    form.querySelectorAll("select").forEach((one) => (one.selectedIndex = 0));
    // Clearing the choices can hide the button, which would leave a keyboard nowhere.
    if (pressed && !pressed.offsetParent) form.querySelector(".pick input")?.focus({ preventScroll: true });
  }

  // A refused hand can be entered as the next, by its players' names: their seats may have changed.
  function offerAgain(entry) {
    const form = document.querySelector("form[data-entry=add]");
    if (!form?.offsetParent || form.elements.game.value !== entry.fields.game) return undefined;
    const chosen = entry.choices.map(([name, says]) => [...form.elements].find((one) => one.name === name && one.dataset.says === says));
    if (!chosen.every(Boolean)) return undefined;
    return button(`Another hand: enter it as hand ${form.elements.hand.value}`, () => {
      clearChoices(form);
      enter(form, chosen, entry.order - 0.5);
      outbox.forget(entry);
    });
  }

  function waysOut(entry) {
    const again = entry.mayRetry && button("Try again", () => outbox.change(entry, { refusal: null }));
    if (entry.fields.action !== "add") return [again, button("Dismiss", () => outbox.forget(entry))];
    const setAside = button("Keep for the secretary", () => outbox.change(entry, { isSetAside: true }));
    return [button("Already counted", () => outbox.forget(entry)), again || offerAgain(entry) || setAside];
  }

  function listed(entry) {
    if (!entry.refusal) return make("li", `notice warn unsent${outbox.isStalled() ? "" : " brief"}`, make("b", "", "Not sent yet. "), entry.says);
    const ways = make("div", "ways", ...waysOut(entry).filter(Boolean));
    return make("li", "notice bad refused", make("b", "", "Not saved. "), entry.says, make("p", "", entry.refusal), ways);
  }

  let shown = "";
  function show() {
    const ours = outbox.ours(), others = outbox.others(), next = document.querySelector("form[data-entry=add]");
    const state = JSON.stringify([ours, others, outbox.isStalled(), next?.elements.hand.value, Boolean(next?.offsetParent), next?.elements.seen.value]);
    if (state === shown) return;
    shown = state;
    const list = document.getElementById("outbox"), kept = document.getElementById("kept");
    list.replaceChildren(...ours.map(listed));
    list.scrollTop = ours.some((entry) => entry.refusal) ? 0 : list.scrollHeight;
    kept.hidden = !others.length;
    kept.querySelector("summary").textContent = `Kept on this phone, and not saved: ${others.length}`;
    const line = (entry) => make("li", "", `${entry.called ?? "Earlier"}, game ${entry.fields.game}. ${entry.says} `, button("Forget it", () => outbox.forget(entry)));
    kept.querySelector("ul").replaceChildren(...others.map(line));
  }

  // A second tap on one spot is a slip, whatever is there by now, unless both were on a button that is often repeated.
  function isDoubleTap(pressed) {
    const now = { ...tap, repeats: pressed && "repeats" in pressed.dataset && pressed.value + pressed.textContent };
    const isSoon = now.at - lastTap.at < DOUBLE_TAP_MS, isNear = Math.hypot(now.x - lastTap.x, now.y - lastTap.y) < SAME_SPOT_PX;
    const isDouble = isSoon && isNear && !(now.repeats && now.repeats === lastTap.repeats);
    if (!isDouble) lastTap = now;
    return isDouble;
  }

  // A click is timed by the finger, and its submit event by a phone that may be slow.
  // Safari before 15.4 does not say which button sent a form, but every sending starts with a click, even by Enter.
  document.addEventListener("click", (event) => {
    tap = { at: event.timeStamp, x: event.clientX, y: event.clientY, button: event.target.closest("button") };
    if (event.target.matches("input")) lastTap = {};
  }, true);
  document.addEventListener("submit", (event) => {
    const form = event.target, pressed = tap.button?.form === form ? tap.button : null;
    if (!form.dataset.entry) return;
    event.preventDefault();
    if (pressed?.getAttribute("formmethod") === "dialog") return;
    const isWaiting = form.dataset.then && outbox.unsent().some((one) => one.then && one.fields.action === form.dataset.entry);
    if (isDoubleTap(pressed) || isWaiting) return;
    clearProblems(form);
    if (pressed?.matches(".went") && !form.elements.maker.value) return showBeside(form, "maker", "Tap who made trump first.");
    enter(form, [...form.querySelectorAll("input:checked"), pressed].filter(Boolean));
    if (!form.dataset.then) clearChoices(form, pressed);
  });
  // After the score's own listener, which numbers the next hand.
  addEventListener("outboxchange", () => queueMicrotask(show));
})();
