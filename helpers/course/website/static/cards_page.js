// The button that shows or hides the answer of every recall card.
"use strict";

(() => {
  const button = Shrinklab.findElement(document, "#toggle-answers", HTMLButtonElement);
  button.addEventListener("click", () => {
    const isShown = button.ariaPressed !== "true";
    button.ariaPressed = String(isShown);
    for (const card of document.querySelectorAll("details.card")) card.toggleAttribute("open", isShown);
  });
})();
