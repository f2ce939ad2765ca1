// Fills the referee's piles from the picture of the pack. The piles are the form's text fields, kept in the address.
"use strict";

(() => {
  const form = document.getElementById("piles"), most = Number(form.dataset.most), dealt = most - 1;
  const pack = [...form.querySelectorAll(".pack button")];
  const piles = [...form.querySelectorAll(".pile")].map((row) => ({ row, field: row.querySelector("input") }));
  const cardsOf = (pile) => pile.field.value.split(" ").filter(Boolean);
  const inPack = (card) => pack.find((button) => button.value === card);
  let chosen, lastTap = {};

  const { alone, maker } = form.elements;
  const sitsOut = (pile) => alone?.checked && maker.value && pile.row.dataset.partners.includes(maker.value) && !pile.field.value;

  // The next empty place from this pile on, passing over a loner's partner. There is none once every pile is whole.
  function nextFrom(index) {
    const pile = [...piles.slice(index), ...piles.slice(0, index)].find((one) => cardsOf(one).length < dealt && !sitsOut(one));
    return pile && { pile, place: cardsOf(pile).length };
  }

  function slot(pile, place, card) {
    const button = Object.assign(document.createElement("button"), { type: "button", className: "slot" });
    button.append(inPack(card)?.firstElementChild.cloneNode(true) ?? card ?? (place < dealt ? "" : "+"));
    button.setAttribute("aria-label", `${pile.row.dataset.name}, card ${place + 1}: ${inPack(card)?.getAttribute("aria-label") ?? "empty"}`);
    button.setAttribute("aria-pressed", chosen?.pile === pile && chosen.place === place);
    button.classList.toggle("twice", card !== "??" && piles.flatMap(cardsOf).filter((one) => one === card).length > 1);
    button.addEventListener("click", () => {
      chosen = { pile, place: Math.min(place, cardsOf(pile).length) };
      draw();
      pile.row.querySelector("[aria-pressed=true]").focus();
    });
    return button;
  }

  function draw() {
    const used = new Set(piles.flatMap(cardsOf));
    for (const button of pack) button.classList.toggle("used", button.value !== "??" && used.has(button.value));
    for (const pile of piles) {
      pile.row.querySelector(".slots").replaceChildren(...Array.from({ length: most }, (_, place) => slot(pile, place, cardsOf(pile)[place])));
    }
    document.getElementById("wanted").textContent = chosen ? `${chosen.pile.row.dataset.name}, card ${chosen.place + 1}` : "The piles are in.";
  }

  function remember() {
    history.replaceState(null, "", `${form.action}?${new URLSearchParams(new FormData(form))}&step=piles`);
  }

  function put(pile, place, ...card) {
    const cards = cardsOf(pile);
    cards.splice(place, 1, ...card);
    pile.field.value = cards.join(" ");
    chosen = nextFrom(piles.indexOf(pile));
    draw();
    remember();
  }

  for (const button of pack) {
    button.addEventListener("click", (event) => {
      const isRepeat = lastTap.button === button && event.timeStamp - lastTap.at < 400 && button.value !== "??";
      lastTap = { button, at: event.timeStamp };
      if (chosen && !isRepeat) put(chosen.pile, chosen.place, button.value);
    });
  }
  // Takes out the chosen card, or else the one before the chosen place.
  document.getElementById("take-out").addEventListener("click", () => {
    const upTo = chosen ? piles.slice(0, piles.indexOf(chosen.pile) + 1) : piles;
    const pile = upTo.filter((one) => cardsOf(one).length).pop();
    if (pile) put(pile, Math.min(pile === chosen?.pile ? chosen.place : most, cardsOf(pile).length - 1));
  });
  form.addEventListener("change", () => {
    if (!piles.some((pile) => pile.field.value)) chosen = nextFrom(0);
    draw();
    remember();
  });
  chosen = nextFrom(0);
  draw();
})();
