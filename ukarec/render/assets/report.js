(() => {
"use strict";
const byName = new Intl.Collator("en", { numeric: true }).compare;

// Equal rows keep the order they were written in, and unknown cells go last either way.
// `written` has the rows of the table, and then those of each part that it is printed in.
function sort(table, written, heading) {
  const ofNames = heading.classList.contains("name");
  const firstWay = ofNames || heading.classList.contains("rank") ? "ascending" : "descending";
  const otherWay = firstWay === "ascending" ? "descending" : "ascending";
  const way = heading.getAttribute("aria-sort") === firstWay ? otherWay : firstWay;
  const sign = way === "ascending" ? 1 : -1;
  const compare = (...places) => {
    const cells = places.map((place) => written[0][place].cells[heading.cellIndex]);
    if (ofNames) return sign * byName(cells[0].textContent, cells[1].textContent);
    const [one, other] = cells.map((cell) => cell.dataset.value);
    if (one === undefined || other === undefined) return (one === undefined) - (other === undefined);
    return sign * (one - other);
  };
  table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", way);
  const order = [...written[0].keys()].sort(compare);
  for (const rows of written) rows[0].parentElement.append(...order.map((place) => rows[place]));
}

// A table too wide for the screen shows whole columns, a few at a time. So no number is ever cut, and as nothing
// scrolls sideways the headings can stay at the top of the screen.
function showInParts(table) {
  const frame = table.parentElement;
  const headings = [...table.tHead.lastElementChild.cells];
  const fixed = headings.filter((heading) => heading.matches(".rank, .name")).length;
  const bar = frame.insertAdjacentElement("beforebegin", document.createElement("p"));
  const [back, count, on] = ["button", "span", "button"].map((tag) => bar.appendChild(document.createElement(tag)));
  let [parts, part, width] = [[], 0, 0];

  function turnTo(wanted) {
    part = Math.max(0, Math.min(wanted, parts.length - 1));
    for (const row of table.rows) {
      [...row.cells].forEach((cell, at) => cell.classList.toggle("away", at >= fixed && !parts[part].includes(at)));
    }
    count.textContent = `${part + 1} of ${parts.length}`;
    back.setAttribute("aria-disabled", part === 0);
    on.setAttribute("aria-disabled", part === parts.length - 1);
  }

  function divide() {
    if (!frame.clientWidth || frame.clientWidth === width || matchMedia("print").matches) return;
    width = frame.clientWidth;
    table.classList.add("measuring");
    const widths = headings.map((heading) => heading.getBoundingClientRect().width);
    table.classList.remove("measuring");
    const room = widths.slice(0, fixed).reduce((left, used) => left - used, width);
    let used = Infinity;
    parts = [];
    for (let at = fixed; at < widths.length; used += widths[at++]) {
      if (used + widths[at] > room) {
        parts.push([]);
        used = 0;
      }
      parts[parts.length - 1].push(at);
    }
    bar.hidden = parts.length < 2;
    frame.classList.toggle("in-parts", Math.max(...widths.slice(fixed)) <= room);
    turnTo(part);
  }

  Object.assign(bar, { className: "parts", hidden: true });
  Object.assign(back, { type: "button", textContent: "‹ Back", onclick: () => turnTo(part - 1) });
  Object.assign(on, { type: "button", textContent: "More columns ›", onclick: () => turnTo(part + 1) });
  let start = null;
  frame.addEventListener("touchstart", (event) => (start = event.touches.length === 1 && event.touches[0]), { passive: true });
  frame.addEventListener("touchend", ({ changedTouches: [end] }) => {
    const across = start ? start.clientX - end.clientX : 0;
    if (start && Math.abs(across) > Math.max(40, 2 * Math.abs(start.clientY - end.clientY))) turnTo(part + Math.sign(across));
  });
  divide();
  new ResizeObserver(() => requestAnimationFrame(divide)).observe(frame);
}

for (const table of document.querySelectorAll(".scroller > .figures")) {
  const written = [...table.closest(".card").querySelectorAll("tbody")].map((body) => [...body.rows]);
  for (const heading of table.tHead.lastElementChild.cells) {
    const button = document.createElement("button");
    button.type = "button";
    button.append(...heading.childNodes);
    button.addEventListener("click", () => sort(table, written, heading));
    heading.append(button);
  }
  showInParts(table);
}
// Closing the other cards moves this one, so it is then brought back into view. Without a script they stay open.
for (const card of document.querySelectorAll(".member")) {
  card.addEventListener("toggle", () => {
    if (!card.open) return;
    for (const other of document.querySelectorAll(".member[open]")) other.open = other === card;
    card.scrollIntoView();
  });
}
for (const hint of document.querySelectorAll(".sort-hint")) hint.hidden = false;
})();
