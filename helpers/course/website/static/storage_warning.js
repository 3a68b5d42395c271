// The warning that the browser won't keep the learner's work. It appears before any is done.
"use strict";

(() => {
  const { createElement, findElement } = Shrinklab;
  const CAUSES = {
    refused: "This browser doesn't let the site store anything.",
    full: "This browser's storage for the site is full, or nearly so.",
  };
  const ADVICE =
    "Before you leave this page, export your progress. The file holds checked answers and mock " +
    "exams, so check any draft first.";
  const warning = Object.assign(createElement("div"), { id: "storage-warning", role: "alert" });
  const cause = createElement("strong");
  const exportButton = createElement("button", "Export progress");
  exportButton.addEventListener("click", ProgressStore.exportProgress);
  let status = BrowserStorage.probe();

  function updateWarning() {
    // The probe writes 100 kB, so it is repeated only while there is a problem.
    if (status !== "available" || BrowserStorage.hasUnsavedValues()) status = BrowserStorage.probe();
    const isNeeded = status !== "available" || BrowserStorage.hasUnsavedValues();
    const text = CAUSES[status === "refused" ? "refused" : "full"];
    if (!isNeeded) {
      warning.replaceChildren();
    } else if (!warning.hasChildNodes() || cause.textContent !== text) {
      cause.textContent = text;
      warning.replaceChildren(createElement("p", cause, ` ${ADVICE}`), exportButton);
    }
  }

  findElement(document, "main", HTMLElement).append(warning);
  updateWarning();
  BrowserStorage.events.addEventListener("write", updateWarning);
  addEventListener("beforeunload", (event) => {
    if (BrowserStorage.hasUnsavedValues()) event.preventDefault();
  });
})();
