// "Continue where you left off": a chapter's page saves the position, and the front page links to it.
"use strict";

const Bookmark = (() => {
  const { findElement, readPreference, savePreference } = Shrinklab;
  const link = document.querySelector("a#continue");
  const { page, chapter } = document.body.dataset;

  function savePosition() {
    const heading = [...document.querySelectorAll("article h2[id]")].findLast(
      (candidate) => candidate.getBoundingClientRect().top < innerHeight / 3,
    );
    const title = document.title.replace(/ · Shrinklab$/, "");
    savePreference("bookmark", [page, heading?.id ?? "", title].join("\n"));
  }

  /**
   * Show the link, unless `path` is no page of this build.
   * @type {(path: string, anchor: string, title: string) => void}
   */
  function showLink(path, anchor, title) {
    const paths = Array.from(document.querySelectorAll("article a:not(#continue)"), (item) =>
      item.getAttribute("href"),
    );
    if (!(link instanceof HTMLAnchorElement) || !paths.includes(path)) return;
    link.href = anchor ? `${path}#${encodeURIComponent(anchor)}` : path;
    findElement(link, "span", HTMLElement).textContent = title;
    link.hidden = false;
  }

  function showSavedPosition() {
    const [path, anchor = "", title = ""] = (readPreference("bookmark") ?? "").split("\n");
    showLink(path, anchor, title);
  }

  /**
   * Link to `path` if no position is saved.
   * @type {(path: string, title: string) => void}
   */
  function showFallback(path, title) {
    if (link?.hasAttribute("hidden")) showLink(path, "", title);
  }

  if (chapter) {
    savePosition();
    addEventListener("pagehide", savePosition);
    document.addEventListener("visibilitychange", savePosition);
  } else if (link) {
    showSavedPosition();
    addEventListener("pageshow", showSavedPosition);
  }
  return { showFallback };
})();
