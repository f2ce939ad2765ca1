// Draws one frame. Text from a record only ever becomes a text node.

const byId = (name) => document.getElementById(`uk-${name}`);
const STATUSES = { r: "recorded", d: "deduced", m: "maybe", u: "unknown", h: "hidden" };
const ROLES = { f: "fault", p: "proof" };
const TURN_UP = { down: "turned down", taken: "taken" };

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.filter((child) => child || child === 0));
  return element;
}

const symbol = (spelling) => byId(spelling.replace(/\?/g, "x"));

const nameAt = (game, seat) => game.seats.find((player) => player.seat === seat)?.name;

function picture(spelling) {
  const space = symbol(spelling).namespaceURI;
  const svg = document.createElementNS(space, "svg");
  svg.appendChild(document.createElementNS(space, "use")).setAttribute("href", `#${symbol(spelling).id}`);
  return svg;
}

function cardsIn(words) {
  return (words ? words.split(" ") : []).map((word) => ({
    seat: word[0],
    card: word.slice(1, 3),
    status: STATUSES[word[3]],
    role: ROLES[word[4]],
    won: word.endsWith("w"),
  }));
}

function drawCard({ card, status, role, won }, extra) {
  const classes = ["card", status, role, won && "won", extra].filter(Boolean).map((name) => `uk-${name}`);
  const element = make("span", classes.join(" "), picture(card));
  element.dataset.card = card;
  element.setAttribute("role", "img");
  const label = [symbol(card).dataset.name, status, role, won && "won the trick"].filter(Boolean).join(", ");
  element.setAttribute("aria-label", (element.title = label));
  return element;
}

function drawShort(card) {
  if (card === "JK") return "Joker";
  if (card === "??") return "?";
  const short = make("span", "uk-short", card[0].replace("T", "10"), card[1] === "?" ? "?" : picture(card[1]));
  short.setAttribute("role", "img");
  short.setAttribute("aria-label", symbol(card).dataset.name);
  return short;
}

function drawTrump(trump) {
  if (!trump) return ["–"];
  if (trump === "NT" || trump === "?") return [trump === "NT" ? "no trump" : "not recorded"];
  return [make("span", "uk-short", picture(trump)), make("span", "", symbol(trump).dataset.name)];
}

function drawBoard(game, hand, frame, scored) {
  const [score, chances] = scored ? [hand.after, hand.chancesAfter] : [hand.before, hand.chancesBefore];
  const name = (seat) => make("span", "", nameAt(game, seat) ?? "–");
  const small = (text) => (text ? make("small", "", text) : "");
  byId("number").textContent = hand.number || "–";
  byId("dealer").replaceChildren(name(hand.dealer));
  byId("turn-up").replaceChildren(...(hand.turnUp ? [drawShort(hand.turnUp), small(TURN_UP[frame.up])] : ["–"]));
  byId("trump").replaceChildren(...drawTrump(frame.trump));
  byId("maker").replaceChildren(name(frame.maker), small(frame.alone && "alone"));
  byId("scores").replaceChildren(
    ...game.sides.map((side, index) => {
      const won = frame.won ? `${frame.won[index]} ${frame.won[index] === 1 ? "trick" : "tricks"}` : "";
      const chance = chances ? `${chances[index]}% to win` : "";
      const points = make("b", "uk-points", score ? score[index] : "?");
      points.title = score ? "Score" : "The score is not known";
      return make("div", "", make("span", "uk-name", side), make("span", "uk-taken", [won, chance].filter(Boolean).join(" · ")), points);
    }),
  );
}

function drawSeat({ seat, wind, name, fullName, place }, hand, frame) {
  const out = (frame.out || "").includes(seat);
  const maker = seat === frame.maker && (frame.alone ? "maker, alone" : "maker");
  const tags = [seat === hand.dealer && "dealer", maker, seat === frame.defender && "defends alone", out && "sits out"].filter(Boolean);
  const plate = make("div", "uk-plate", make("b", "", name), make("small", "", tags.join(" · ") || (name !== wind && wind)));
  plate.title = fullName;
  if (frame.turn === seat) plate.setAttribute("aria-current", "true");
  const fan = make("div", "uk-fan", ...cardsIn(frame[seat]).map((card) => drawCard(card)));
  const element = make("div", `uk-seat uk-${place}${out ? " uk-out" : ""}`, plate, fan);
  element.dataset.seat = seat;
  element.setAttribute("role", "group");
  element.setAttribute("aria-label", fullName);
  return element;
}

function drawCentre(game, hand, frame) {
  const placeOf = (seat) => game.seats.find((player) => player.seat === seat).place;
  const centre = make("div", "uk-centre", ...cardsIn(frame[`t${frame.trick}`]).map((card) => drawCard(card, placeOf(card.seat))));
  centre.setAttribute("role", "group");
  centre.setAttribute("aria-label", "On the table");
  if (!frame.trick && frame.up && frame.up !== "taken") {
    const card = frame.up === "up" && hand.turnUp ? hand.turnUp : "??";
    centre.append(drawCard({ card, status: card === "??" ? "hidden" : "recorded" }, "kitty"));
  }
  for (const { seat, place } of game.seats) {
    if (frame[`said${seat}`]) centre.append(make("span", `uk-said uk-${place}`, frame[`said${seat}`]));
  }
  return centre;
}

function drawTricks(game, frame) {
  const cell = (card, lead) => {
    if (!card) return make("td", "");
    const marks = [lead && "led", card.won && "won", card.role, card.status === "deduced" && "deduced"].filter(Boolean);
    return make("td", marks.map((mark) => `uk-is-${mark}`).join(" "), drawShort(card.card), make("small", "", marks.join(", ")));
  };
  const rows = Array.from({ length: frame.trick || 0 }, (_, index) => {
    const cards = cardsIn(frame[`t${index + 1}`]);
    const leader = frame.unled?.includes(index + 1) ? null : cards[0]?.seat;
    const cells = game.seats.map(({ seat }) => cell(cards.find((card) => card.seat === seat), leader === seat));
    return make("tr", "", make("th", "", index + 1), ...cells);
  });
  const names = make("tr", "", make("td", ""), ...game.seats.map(({ name }) => make("th", "", name)));
  byId("tricks").replaceChildren(names, ...rows);
  byId("tricks-panel").hidden = !rows.length;
}

function drawAside([kind, label, text, line]) {
  const aside = make("div", `uk-aside uk-${kind}`, make("b", "", label), make("p", "", text));
  if (line) {
    const button = aside.appendChild(make("button", "", "Step through it"));
    Object.assign(button.dataset, { do: "enter", value: line });
  }
  return aside;
}

const isRemark = ([kind]) => kind === "comment" || kind === "line";
const isFinding = ([kind]) => kind === "finding";

function drawHandList(game) {
  const items = game.hands.map((hand, index) => {
    const asides = Object.values(hand.asides).flat();
    const flag = asides.some(isFinding) && make("span", "uk-flag", "!");
    const remark = asides.some(isRemark) && make("span", "uk-flag uk-remarked", "…");
    const dealer = nameAt(game, hand.dealer);
    const button = make("button", "", make("b", "", hand.number || "–"), make("small", "", dealer ?? hand.title), flag, remark);
    const words = [`Hand ${hand.number}`, dealer ? `${dealer} deals` : hand.title, flag && "has a finding", remark && "has comments"];
    button.setAttribute("aria-label", (button.title = words.filter(Boolean).join(", ")));
    Object.assign(button.dataset, { do: "open", value: index });
    return make("li", "", button);
  });
  byId("hands").replaceChildren(...items);
}

function drawRemarkList(hand) {
  const items = Object.entries(hand.asides).flatMap(([step, asides]) =>
    asides.filter(isRemark).map(([, label, text]) => {
      const when = Number(step) === 0 ? "The deal" : Number(step) === hand.frames.length - 1 ? "The result" : `Move ${step}`;
      const button = make("button", "", make("b", "", `${when} · ${label}`), make("span", "", text.slice(0, 200)));
      Object.assign(button.dataset, { do: "jump", value: step });
      return make("li", "", button);
    }),
  );
  byId("remarks").replaceChildren(...items);
  byId("remarks-panel").hidden = !items.length;
}

function drawFrame(game, hand, frame, asides, scored) {
  drawBoard(game, hand, frame, scored);
  const listed = byId("felt").classList.toggle("uk-no-cards", game.seats[0].place === "listed");
  byId("felt").replaceChildren(...game.seats.map((seat) => drawSeat(seat, hand, frame)), listed ? "" : drawCentre(game, hand, frame));
  byId("caption").textContent = frame.say;
  byId("asides").replaceChildren(...asides.map(drawAside));
  drawTricks(game, frame);
}
