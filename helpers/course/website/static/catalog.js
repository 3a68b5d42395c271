// The data that helpers/course/website/practice exports, and the elements that quote it.
"use strict";

/**
 * @typedef {{text: string, link: string}} SectionLink
 * @typedef {{title: string, section: SectionLink}} Mistake
 * @typedef {{id: string, title: string, isWritten: boolean}} ExerciseSummary
 * @typedef {object} LessonSummary A lesson or a practice exam.
 * @property {string} key
 * @property {string} chapter
 * @property {string} label
 * @property {string} path Its exercise page, relative to the site's directory.
 * @property {ExerciseSummary[]} exercises
 * @property {string[]} drillIds The exercises that the drill can serve in this build.
 *
 * @typedef {{label: string, id: string, version: number, points: number, isWritten: boolean,
 *   outcome: string, sections: SectionLink[]}} PartSummary
 * @typedef {object} ExamSummary
 * @property {string} key
 * @property {string} title
 * @property {number | null} durationMinutes Null for a practice exam.
 * @property {number} paperCount How many attempts of a mock this build has.
 * @property {string[]} outcomes
 * @property {PartSummary[]} parts
 *
 * @typedef {{lessons: LessonSummary[], exams: Map<string, ExamSummary>, mistakes: Map<string, Mistake>}} Catalog
 *
 * @typedef {object} VariantData
 * @property {number} attempt
 * @property {string} digest
 * @property {string} questionHtml The prompt, its figure and any options.
 * @property {NumberKey | OptionsKey | null} key Null for a written answer.
 * @property {string[]} mistakes The names of those that it can diagnose.
 * @property {string[]} hintsHtml
 * @property {MarkingGuideView} guide
 * @typedef {{id: string, version: number, variants: VariantData[]}} ExerciseData
 */

const CourseCatalog = (() => {
  const { createElement, loadData } = Shrinklab;
  const HEADLINES = {
    correct: "✓ Correct.",
    wrong: "✗ Not yet.",
    blank: "Not attempted.",
    unreadable: "I can't mark that.",
  };

  /** @returns {Promise<Catalog>} */
  async function load() {
    const data =
      /** @type {{lessons: LessonSummary[], exams: ExamSummary[], mistakes: Record<string, Mistake>}} */ (
        await loadData("catalog")
      );
    // Maps, because an imported name such as "constructor" must not match an inherited property.
    return {
      lessons: data.lessons,
      exams: new Map(data.exams.map((exam) => [exam.key, exam])),
      mistakes: new Map(Object.entries(data.mistakes)),
    };
  }

  /** @param {string} id */
  const loadExercise = (id) => /** @type {Promise<ExerciseData>} */ (loadData(`exercises/${id}`));

  /**
   * Return whether this build has the paper on which `sitting` was sat.
   * @type {(exam: ExamSummary, sitting: Sitting) => boolean}
   */
  const hasPaper = (exam, sitting) =>
    sitting.exam === exam.key &&
    sitting.learner === ProgressStore.LEARNER &&
    sitting.attempt < exam.paperCount &&
    exam.parts.every(({ id, version }) => sitting.parts[id]?.version === version);

  /** @param {SectionLink} section */
  const createLink = ({ text, link }) => Object.assign(createElement("a", text), { href: link });

  /** @type {(count: number, noun: string) => string} */
  const formatCount = (count, noun) =>
    `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;

  /**
   * With `isFinal`, as after submitting an exam, a wrong answer's headline invites no retry.
   * @type {(grade: Grade, catalog: Catalog, isFinal?: boolean) => HTMLElement}
   */
  function createVerdict({ status, feedback, mistake }, catalog, isFinal = false) {
    const headline = isFinal && status === "wrong" ? "✗ Incorrect." : HEADLINES[status];
    const verdict = createElement("p", createElement("strong", headline), ` ${feedback}`);
    const section = catalog.mistakes.get(mistake ?? "")?.section;
    if (section) verdict.append(" See ", createLink(section), ".");
    return Object.assign(verdict, { className: `verdict ${status}` });
  }

  /**
   * Return the paragraph that says why data couldn't be loaded.
   * @param {unknown} error
   */
  function createLoadError(error) {
    const text = `This can't be shown: ${/** @type {Error} */ (error).message} Reload the page to try again.`;
    return Object.assign(createElement("p", text), { className: "verdict unreadable", role: "alert" });
  }

  /**
   * The first cell of each row is its header.
   * @type {(headings: string[], rows: (Node | string)[][]) => HTMLElement}
   */
  function createTable(headings, rows) {
    const head = createElement(
      "thead",
      createElement("tr", ...headings.map((text) => createElement("th", text))),
    );
    const bodyRows = rows.map(([header, ...cells]) =>
      createElement(
        "tr",
        Object.assign(createElement("th", header), { scope: "row" }),
        ...cells.map((cell) => createElement("td", cell)),
      ),
    );
    const table = createElement("table", head, createElement("tbody", ...bodyRows));
    return Object.assign(createElement("div", table), { className: "scroll totals" });
  }

  return {
    load,
    loadExercise,
    hasPaper,
    createLink,
    formatCount,
    createVerdict,
    createLoadError,
    createTable,
  };
})();
