// Counts down a timed round. The server says when it ends and what its own time is, so a phone's clock may be wrong.
"use strict";

(() => {
  const serverTime = Number(document.querySelector("meta[name=server-time]")?.content) * 1000, loaded = Date.now();

  function tick() {
    for (const clock of document.querySelectorAll("[data-ends]")) {
      const left = Math.ceil((clock.dataset.ends * 1000 - serverTime - (Date.now() - loaded)) / 1000);
      clock.textContent = left > 0 ? `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}` : "Time";
      clock.classList.toggle("over", left <= 0);
    }
  }

  tick();
  setInterval(tick, 250);
  addEventListener("swapped", tick);
})();
