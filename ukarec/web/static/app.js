// Conveniences for every page. Each page works without them.
"use strict";

document.documentElement.classList.add("scripted");
document.querySelector("[aria-invalid]")?.focus();

document.addEventListener("click", (event) => {
  if (event.target.closest("[data-print]")) window.print();
  const copier = event.target.closest("[data-copy]");
  if (copier) {
    document.getElementById(copier.dataset.copy).select();
    // Plain HTTP on a network has no navigator.clipboard.
    if (document.execCommand("copy")) copier.textContent = "Copied";
  }
});
