// The result of a mock sitting or a practice exam.
// It mirrors exams/results.py and its template, and test_progress_scripts.py compares them.
"use strict";

/**
 * @typedef {{points: number | null, mistake: string | null}} PartScore Null points are unmarked.
 * @typedef {{exam: ExamSummary, parts: {part: PartSummary, score: PartScore}[], points: number,
 *   totalPoints: number, unmarkedLabels: string[], minutes: number}} ExamResult
 */

const ExamResults = (() => {
  const { createElement } = Shrinklab;
  const { createLink, createTable, formatCount } = CourseCatalog;
  const MAX_SECTIONS_TO_REREAD = 8;

  /** @param {number[]} values */
  const sum = (values) => values.reduce((total, value) => total + value, 0);

  /**
   * Round a half to the even integer, as Python does.
   * @param {number} value
   */
  const roundHalfToEven = (value) => (value % 1 === 0.5 ? 2 * Math.round(value / 2) : Math.round(value));

  /**
   * @type {(exam: ExamSummary, scores: Map<string, PartScore>, elapsedSeconds: number) => ExamResult}
   */
  function createResult(exam, scores, elapsedSeconds) {
    const parts = exam.parts.map((part) => ({
      part,
      score: scores.get(part.id) ?? { points: 0, mistake: null },
    }));
    return {
      exam,
      parts,
      points: sum(parts.map(({ score }) => score.points ?? 0)),
      totalPoints: sum(exam.parts.map((part) => part.points)),
      unmarkedLabels: parts.filter(({ score }) => score.points === null).map(({ part }) => part.label),
      minutes: roundHalfToEven(elapsedSeconds / 60),
    };
  }

  /** @type {(exam: ExamSummary, sitting: Sitting) => ExamResult} */
  const scoreSitting = (exam, sitting) =>
    createResult(exam, new Map(Object.entries(sitting.parts)), sitting.elapsed_seconds);

  /**
   * A task earns its points if its first check was correct and came before its solution.
   * @param {ExamSummary} exam
   * @param {(exerciseId: string) => LogEntry[]} getEntries Those of the variant that a task shows.
   */
  function scorePracticeExam(exam, getEntries) {
    /** @type {Map<string, PartScore>} */
    const scores = new Map();
    const checkTimes = [];
    for (const part of exam.parts) {
      const entries = getEntries(part.id);
      const checkIndex = entries.findIndex(Mastery.isGradedCheck);
      if (checkIndex < 0) continue;
      const check = entries[checkIndex];
      /** @type {number | null} */
      let points = check.status === "correct" ? part.points : 0;
      if (part.isWritten)
        points = entries.findLast(({ event }) => event === "self_mark")?.points ?? null;
      if (entries.slice(0, checkIndex).some(({ event }) => event === "solution")) points = 0;
      scores.set(part.id, { points, mistake: check.mistake ?? null });
      checkTimes.push(ProgressFormat.parseTime(check.time));
    }
    const elapsedSeconds = checkTimes.length
      ? (Math.max(...checkTimes) - Math.min(...checkTimes)) / 1e6
      : 0;
    return createResult(exam, scores, elapsedSeconds);
  }

  /**
   * Return the sections behind the most lost points.
   * @param {ExamResult} result
   */
  function listSectionsToReread({ parts }) {
    const losses = parts.flatMap(({ part, score: { points } }) =>
      points !== null && points < part.points
        ? part.sections.map((section) => ({ section, lostPoints: part.points - points }))
        : [],
    );
    return [...Map.groupBy(losses, ({ section }) => section.text).values()]
      .map((group) => ({
        section: group[0].section,
        lostPoints: sum(group.map((loss) => loss.lostPoints)),
      }))
      .sort((a, b) => b.lostPoints - a.lostPoints)
      .slice(0, MAX_SECTIONS_TO_REREAD)
      .map(({ section }) => section);
  }

  /** @type {(result: ExamResult, catalog: Catalog) => HTMLElement[]} */
  function createMistakeItems({ parts }, catalog) {
    return [...Map.groupBy(parts, ({ score }) => score.mistake ?? "")].flatMap(([name, group]) => {
      const mistake = catalog.mistakes.get(name);
      if (!mistake) return [];
      const labels = group.map(({ part }) => part.label).join(", ");
      return [
        createElement(
          "li",
          `In ${labels}, you ${mistake.title}. See `,
          createLink(mistake.section),
          ".",
        ),
      ];
    });
  }

  /** @type {(result: ExamResult, catalog: Catalog) => HTMLElement} */
  function createResultElement(result, catalog) {
    const { exam, unmarkedLabels } = result;
    const total = createElement("span", `${result.points} of ${result.totalPoints} points`);
    total.className = "exam-total";
    const element = createElement("div", createElement("h3", `${exam.title}: `, total));
    if (unmarkedLabels.length) {
      const text = ` ${unmarkedLabels.join(", ")}. Until you do, each counts as 0.`;
      element.append(createElement("p", createElement("strong", "Still to mark:"), text));
    }
    const minutes = formatCount(result.minutes, "minute");
    const time =
      exam.durationMinutes === null
        ? `Time from your first check to your last: ${minutes}.`
        : `Time used: ${minutes} of ${exam.durationMinutes}.`;
    const caveat =
      "The written points are your own marks. No pass mark is claimed: a score here doesn't " +
      "predict one in the real exam.";
    const rows = exam.outcomes.map((outcome) => {
      const parts = result.parts.filter(({ part }) => part.outcome === outcome);
      const points = sum(parts.map(({ score }) => score.points ?? 0));
      return [outcome, String(points), String(sum(parts.map(({ part }) => part.points)))];
    });
    element.append(
      createElement("p", `${time} ${caveat}`),
      createTable(["Syllabus outcome", "Points", "Out of"], rows),
    );
    const lists = {
      "Mistakes made": createMistakeItems(result, catalog),
      "Sections to reread, by points lost": listSectionsToReread(result).map((section) =>
        createElement("li", createLink(section)),
      ),
    };
    for (const [heading, items] of Object.entries(lists)) {
      if (items.length) element.append(createElement("h4", heading), createElement("ul", ...items));
    }
    return Object.assign(element, { className: "exam-result" });
  }

  return { scoreSitting, scorePracticeExam, createResultElement };
})();
