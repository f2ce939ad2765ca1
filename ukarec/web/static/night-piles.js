// Fills the referee's cards from the picture of the pack. They are the form's text fields, kept in the address.
"use strict";

(() => {
  const form = document.getElementById("piles"), most = Number(form.dataset.most), dealt = most - 1;
  const pack = [...form.querySelectorAll(".pack button")], tabs = [...form.querySelectorAll("[data-opens]")];
  const rowsOf = (place) => [...form.querySelectorAll(`[data-place=${place}] .pile`)].map((row) => ({ row, field: row.querySelector("input") }));
  const rows = { pile: rowsOf("pile"), held: rowsOf("held") };
  const cardsOf = (one) => one.field.value.split(" ").filter(Boolean);
  const allCards = () => [...rows.pile, ...rows.held].flatMap(cardsOf);
  const inPack = (card) => pack.find((button) => button.value === card);
  let place, chosen, lastTap = {};

  const { alone, maker, lone_defender: defender } = form.elements;
  const loners = () => [(alone?.checked || alone?.type === "hidden") && alone.value && maker.value, defender?.value].filter(Boolean);
  const sitsOut = (one) => !one.field.value && loners().some((seat) => one.row.dataset.partners.includes(seat));

  // The next empty place in the piles from this one on, passing over a loner's partner.
  function nextFrom(index) {
    const found = rows.pile.slice(index).find((one) => cardsOf(one).length < dealt && !sitsOut(one));
    return found && { row: found, at: cardsOf(found).length };
  }

  // A hand's places end with one for a sixth card.
  const placesIn = (index) => (place === "held" ? most - cardsOf(rows.pile[index]).length : dealt);

  function slot(one, at, card) {
    const button = Object.assign(document.createElement("button"), { type: "button", className: "slot" });
    button.append(inPack(card)?.firstElementChild.cloneNode(true) ?? card ?? "");
    button.setAttribute("aria-label", `${one.row.dataset.name}, card ${at + 1}: ${inPack(card)?.getAttribute("aria-label") ?? "empty"}`);
    button.setAttribute("aria-pressed", chosen?.row === one && chosen.at === at);
    button.classList.toggle("twice", card !== "??" && allCards().filter((other) => other === card).length > 1);
    button.addEventListener("click", () => {
      chosen = { row: one, at: Math.min(at, cardsOf(one).length) };
      draw();
      one.row.querySelector("[aria-pressed=true]").focus();
    });
    return button;
  }

  function draw() {
    const used = new Set(allCards());
    for (const button of pack) button.classList.toggle("used", button.value !== "??" && used.has(button.value));
    rows[place].forEach((one, index) => {
      const cards = cardsOf(one), length = Math.max(cards.length, placesIn(index));
      one.row.querySelector(".slots").replaceChildren(...Array.from({ length }, (_, at) => slot(one, at, cards[at])));
    });
    for (const tab of tabs) {
      tab.setAttribute("aria-pressed", tab.dataset.opens === place);
      tab.dataset.count = rows[tab.dataset.opens].flatMap(cardsOf).length || "";
    }
    for (const section of form.querySelectorAll("[data-place]")) section.hidden = section.dataset.place !== place;
    document.getElementById("wanted").textContent = chosen ? `${chosen.row.row.dataset.name}, card ${chosen.at + 1}` : "Choose a place for a card.";
  }

  const addressOf = (step) => `${form.action}?${new URLSearchParams(new FormData(form))}&step=${step}`;

  function remember() {
    history.replaceState(null, "", addressOf("piles"));
    live.keepDraft();
  }

  // Cards in hand wait for a player to be chosen, since seldom more than one shows any.
  function open(name) {
    place = name;
    chosen = place === "pile" ? nextFrom(0) : undefined;
    draw();
  }

  function put(one, at, ...card) {
    const cards = cardsOf(one), index = rows[place].indexOf(one);
    cards.splice(at, 1, ...card);
    one.field.value = cards.join(" ");
    if (place === "pile") chosen = nextFrom(index);
    else chosen = cards.length < placesIn(index) ? { row: one, at: cards.length } : undefined;
    draw();
    remember();
  }

  for (const button of pack) {
    button.addEventListener("click", (event) => {
      const isRepeat = lastTap.button === button && event.timeStamp - lastTap.at < 400 && !("repeats" in button.dataset);
      lastTap = { button, at: event.timeStamp };
      if (isRepeat) return;
      live.signal(chosen ? "" : "Tap the place for that card first.");
      if (chosen) put(chosen.row, chosen.at, button.value);
    });
  }
  for (const tab of tabs) tab.addEventListener("click", () => open(tab.dataset.opens));
  // Takes out the chosen card, or else the one before the chosen place.
  document.getElementById("take-out").addEventListener("click", () => {
    const upTo = chosen ? rows[place].slice(0, rows[place].indexOf(chosen.row) + 1) : rows[place];
    const one = upTo.filter((other) => cardsOf(other).length).pop();
    if (one) put(one, Math.min(one === chosen?.row ? chosen.at : most, cardsOf(one).length - 1));
  });
  form.addEventListener("change", () => {
    if (!allCards().length) open(place);
    remember();
  });
  form.addEventListener("submit", (event) => (event.preventDefault(), live.leaveFor(addressOf("audit"))));
  open(form.querySelector("[data-place=held] .problem") ? "held" : "pile");
})();
