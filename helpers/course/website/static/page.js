// The theme and code buttons, the table of contents, and content that is wider than the page.
"use strict";

(() => {
  const { findElement, readPreference, savePreference } = Shrinklab;
  const MIN_FORMULA_SCALE = 0.6;
  const article = findElement(document, "article", HTMLElement);

  function setUpThemeButton() {
    const button = findElement(document, "#toggle-theme", HTMLButtonElement);
    const { dataset } = document.documentElement;
    const darkQuery = matchMedia("(prefers-color-scheme: dark)");
    const isDark = () => (dataset.theme ? dataset.theme === "dark" : darkQuery.matches);
    const updateButton = () => button.setAttribute("aria-pressed", String(isDark()));
    button.addEventListener("click", () => {
      dataset.theme = isDark() ? "light" : "dark";
      savePreference("theme", dataset.theme);
      updateButton();
    });
    darkQuery.addEventListener("change", updateButton);
    updateButton();
  }

  function setUpCodeButton() {
    const button = document.getElementById("toggle-code");
    if (!button) return;
    /** @param {boolean} isShown */
    const showCode = (isShown) => {
      button.setAttribute("aria-pressed", String(isShown));
      for (const details of article.querySelectorAll("details.code:not([data-starts-open])")) {
        details.toggleAttribute("open", isShown);
      }
    };
    button.addEventListener("click", () => {
      const isShown = button.getAttribute("aria-pressed") !== "true";
      savePreference("code", isShown ? "shown" : "folded");
      showCode(isShown);
    });
    if (readPreference("code") === "shown") showCode(true);
  }

  function setUpContents() {
    const contents = findElement(document, "#contents", HTMLElement);
    const scrollToChapter = () => {
      const link = contents.querySelector(".chapter[aria-current]");
      if (link instanceof HTMLElement) contents.scrollTop = link.offsetTop - contents.clientHeight / 4;
    };
    scrollToChapter();
    contents.addEventListener("toggle", scrollToChapter);

    const links = [...contents.querySelectorAll(".sections a")];
    const headings = links.map((link) =>
      document.getElementById(decodeURIComponent(link.getAttribute("href") ?? "").slice(1)),
    );
    const markCurrentSection = () => {
      const currentIndex = headings.findLastIndex(
        (heading) => heading && heading.getBoundingClientRect().top < innerHeight / 3,
      );
      links.forEach((link, index) => (link.ariaCurrent = index === currentIndex ? "location" : null));
    };
    addEventListener("scroll", markCurrentSection, { passive: true });
    markCurrentSection();
    for (const link of links) link.addEventListener("click", () => contents.togglePopover(false));
  }

  /** Shrink a formula that is too wide even after its line breaks, as a long fraction can be. */
  function fitFormulas() {
    const formulas = /** @type {NodeListOf<HTMLElement>} */ (article.querySelectorAll(".formula"));
    for (const formula of formulas) formula.style.fontSize = "";
    for (const formula of formulas) {
      const scale = formula.clientWidth / formula.scrollWidth;
      if (scale < 1) formula.style.fontSize = `${Math.max(scale - 0.02, MIN_FORMULA_SCALE)}em`;
    }
  }

  /** Make each element that scrolls sideways a tab stop, including those that a script adds. */
  function setUpScrollRegions() {
    const resizeObserver = new ResizeObserver((entries) => {
      for (const { target } of entries) {
        if (target.scrollWidth > target.clientWidth) target.setAttribute("tabindex", "0");
        else target.removeAttribute("tabindex");
      }
    });
    /** @param {Element} parent */
    const observeRegions = (parent) => {
      for (const region of parent.querySelectorAll(".scroll, pre")) resizeObserver.observe(region);
    };
    new MutationObserver((records) => {
      for (const { target } of records) if (target instanceof Element) observeRegions(target);
    }).observe(article, { childList: true, subtree: true });
    observeRegions(article);
  }

  setUpThemeButton();
  setUpCodeButton();
  setUpContents();
  fitFormulas();
  addEventListener("resize", fitFormulas);
  setUpScrollRegions();
})();
