// The search dialog. Its index loads when the dialog first opens.
"use strict";

(() => {
  /** @typedef {{page: string, url: string, heading: string, text: string}} Section */

  const { createElement, findElement, loadData, root } = Shrinklab;
  const MAX_RESULTS = 30;
  const EXCERPT_LEAD = 50;
  const EXCERPT_LENGTH = 170;
  const HEADING_WEIGHT = 10;
  const MAX_COUNTED_MATCHES = 8;
  // Few keyboards have these letters, so their names find them too.
  const GREEK_LETTERS = new Map([["alpha", "α"], ["beta", "β"], ["lambda", "λ"]]);

  const dialog = findElement(document, "#search", HTMLDialogElement);
  const input = findElement(dialog, "input", HTMLInputElement);
  const status = findElement(dialog, "[role=status]", HTMLElement);
  const list = findElement(dialog, "ol", HTMLOListElement);

  /**
   * Return a pattern that matches `term` at the start of a word.
   * @param {string} term
   */
  function createPattern(term) {
    const literal = term.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/['’]/g, "['’]");
    const letter = GREEK_LETTERS.get(term.toLowerCase());
    const start = /^\w/.test(term) ? "(?<![a-z])" : "";
    return new RegExp(`${start}${literal}${letter ? `|${letter}` : ""}`, "gi");
  }

  /** @type {(section: Section, pattern: RegExp) => number} */
  function scoreSection({ heading, text }, pattern) {
    const textScore = Math.min(text.match(pattern)?.length ?? 0, MAX_COUNTED_MATCHES);
    return textScore + (heading.match(pattern) ? HEADING_WEIGHT : 0);
  }

  /**
   * Return the sections that match every pattern, best first.
   * @param {Section[]} sections
   * @param {RegExp[]} patterns
   */
  function rankSections(sections, patterns) {
    return sections
      .map((section) => ({ section, scores: patterns.map((pattern) => scoreSection(section, pattern)) }))
      .filter(({ scores }) => scores.every(Boolean))
      .map(({ section, scores }) => ({ section, total: scores.reduce((sum, score) => sum + score) }))
      .sort((first, second) => second.total - first.total)
      .map(({ section }) => section);
  }

  /** @type {(section: Section, patterns: RegExp[]) => HTMLElement} */
  function renderResult({ page, url, heading, text }, patterns) {
    const anyTerm = new RegExp(`(${patterns.map(({ source }) => source).join("|")})`, "i");
    const leadIndex = text.search(anyTerm) - EXCERPT_LEAD;
    const start = leadIndex > 0 ? text.lastIndexOf(" ", leadIndex) + 1 : 0;
    const end = start + EXCERPT_LENGTH;
    const excerpt = `${start ? "… " : ""}${text.slice(start, end)}${end < text.length ? "…" : ""}`;
    const pieces = excerpt.split(anyTerm).map((piece, index) => (index % 2 ? createElement("mark", piece) : piece));
    const link = createElement("a", createElement("small", page), createElement("strong", heading), createElement("span", ...pieces));
    link.href = root + url;
    link.addEventListener("click", () => dialog.close());
    return createElement("li", link);
  }

  async function updateResults() {
    let sections;
    try {
      sections = /** @type {Section[]} */ (await loadData("search"));
    } catch (error) {
      status.textContent = `The search can't run. ${/** @type {Error} */ (error).message}`;
      return;
    }
    const patterns = (input.value.match(/\S+/g) ?? []).map(createPattern);
    const results = patterns.length ? rankSections(sections, patterns) : [];
    list.replaceChildren(...results.slice(0, MAX_RESULTS).map((section) => renderResult(section, patterns)));
    status.textContent = patterns.length ? describeCount(results.length) : "Type a word, such as offset or lambda.1se.";
  }

  /** @param {number} count */
  function describeCount(count) {
    if (count === 0) return "No section has all of these words.";
    if (count > MAX_RESULTS) return `The best ${MAX_RESULTS} of ${count} sections.`;
    return count === 1 ? "1 section." : `${count} sections.`;
  }

  function openDialog() {
    dialog.showModal();
    input.select();
    updateResults();
  }

  findElement(document, "#open-search", HTMLButtonElement).addEventListener("click", openDialog);
  findElement(dialog, "button", HTMLButtonElement).addEventListener("click", () => dialog.close());
  input.addEventListener("input", updateResults);
  addEventListener("keydown", (event) => {
    if (event.key !== "k" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    openDialog();
  });
  dialog.addEventListener("keydown", (event) => {
    const stops = [input, ...list.querySelectorAll("a")];
    const index = stops.findIndex((stop) => stop === event.target);
    if (event.key === "ArrowDown") stops[index + 1]?.focus();
    else if (event.key === "ArrowUp") stops[index - 1]?.focus();
    else if (event.key === "Enter" && index === 0) stops[1]?.click();
    else if (event.key === "Escape") dialog.close(); // a search box would only clear itself
    else return;
    event.preventDefault();
  });
})();
