(() => {
"use strict";
const byName = new Intl.Collator("en", { numeric: true }).compare;

// Equal rows keep the order they were written in, and unknown cells go last either way.
function sort(table, written, heading) {
  const ofNames = heading.classList.contains("name");
  const firstWay = ofNames || heading.classList.contains("rank") ? "ascending" : "descending";
  const otherWay = firstWay === "ascending" ? "descending" : "ascending";
  const way = heading.getAttribute("aria-sort") === firstWay ? otherWay : firstWay;
  const sign = way === "ascending" ? 1 : -1;
  const compare = (...rows) => {
    const cells = rows.map((row) => row.cells[heading.cellIndex]);
    if (ofNames) return sign * byName(cells[0].textContent, cells[1].textContent);
    const [one, other] = cells.map((cell) => cell.dataset.value);
    if (one === undefined || other === undefined) return (one === undefined) - (other === undefined);
    return sign * (one - other);
  };
  table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", way);
  table.tBodies[0].append(...[...written].sort(compare));
}

for (const table of document.querySelectorAll("table.figures")) {
  const written = [...table.tBodies[0].rows];
  for (const heading of table.tHead.rows[0].cells) {
    const button = document.createElement("button");
    button.type = "button";
    button.append(...heading.childNodes);
    button.addEventListener("click", () => sort(table, written, heading));
    heading.append(button);
  }
}
for (const hint of document.querySelectorAll(".sort-hint")) hint.hidden = false;
})();
