// Shows the score with the hands that are still in the outbox. What each one scores comes from the server.
"use strict";

(() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const last = (items) => items[items.length - 1];

  function afterHand(data, before, { id, fields }) {
    const points = data.points[fields.maker]?.[fields.went];
    return {
      score: before.score.map((own, side) => own + (points?.[side] ?? 0)),
      dealer: data.nextDealer[points ? "" : fields.went][before.dealer],
      lastHand: before.lastHand && before.lastHand + (points ? 0 : 1),
      stamp: id,
    };
  }

  // The game as each hand is dealt. An entry for another hand than the one expected is saved already, or will be refused.
  function withPending(data, pending) {
    let positions = data.positions, restored = data.restored, isEnded = false;
    for (const entry of pending) {
      const { action, hand, dealer, seen } = entry.fields, now = last(positions), earlier = positions.slice(0, -1);
      const isNext = Number(hand) === positions.length;
      if (action === "add" && isNext) [positions, restored] = [[...positions, afterHand(data, now, entry)], null];
      else if (action === "dealer" && isNext) positions = [...earlier, { ...now, dealer }];
      else if (action === "remove" && seen === now.stamp) [positions, restored] = [earlier, positions];
      else if (action === "restore" && restored) [positions, restored] = [restored, null];
      else if (action === "end") isEnded = true;
    }
    return { positions, restored, isEnded };
  }

  function hasReachedTheEnd(data, { score, lastHand }, number) {
    const leaders = score.filter((own) => own === Math.max(...score));
    return Boolean((data.target && leaders.length === 1 && leaders[0] >= data.target) || (lastHand && number > lastHand));
  }

  function draw() {
    const data = JSON.parse(document.getElementById("scoring")?.dataset.scoring ?? "null");
    if (!data) return;
    const pending = outbox.pending().filter(({ fields }) => Number(fields.game) === data.game && !fields.action.includes("call"));
    const { positions, restored, isEnded } = withPending(data, pending);
    const now = last(positions), number = positions.length;
    const isOver = isEnded || hasReachedTheEnd(data, now, number);
    if (!pending.length && !document.getElementById("scoring").dataset.isDrawn) return;
    document.getElementById("scoring").dataset.isDrawn = "yes";

    all("#score dd").forEach((cell, side) => (cell.textContent = now.score[side]));
    const texts = {
      hand: now.lastHand ? `${number} of ${now.lastHand}` : number,
      dealer: now.dealer ? `${data.names[now.dealer]} deals` : "",
      last: number - 1,
      removed: restored !== data.restored ? number : undefined,
    };
    for (const one of all("[data-shows]")) one.textContent = texts[one.dataset.shows] ?? one.textContent;
    const isShown = { playing: !isOver, unsent: isOver && pending.length > 0, saved: !pending.length, "no-dealer": !now.dealer };
    for (const one of all("[data-when]")) one.hidden = !isShown[one.dataset.when];
    for (const one of all(".hands li")) one.hidden = positions[one.dataset.hand]?.stamp !== data.positions[one.dataset.hand]?.stamp;

    for (const form of all("[data-entry=add], [data-entry=dealer]")) form.elements.hand.value = number;
    for (const form of all("[data-entry=restore]")) form.hidden = !restored;
    for (const form of all("[data-entry=remove]")) {
      form.hidden = !now.stamp || isEnded;
      [form.elements.hand.value, form.elements.seen.value] = [number - 1, now.stamp];
    }
  }

  addEventListener("outboxchange", draw);
})();
