// Mastery and totals as pure functions of the entries, which are in order of time.
// It mirrors mastery.py and progress_report.py, and test_progress_scripts.py compares them.
"use strict";

const Mastery = (() => {
  /**
   * Whether the learner saw the verdict.
   * @param {LogEntry} entry
   */
  const isGradedCheck = (entry) => entry.event === "check" && entry.status !== "recorded";

  /**
   * Return the keys of which two entries share at least one if they are of the same variant.
   * @param {LogEntry} entry
   */
  function listVariantKeys({ learner, assignment, exercise, attempt, problem, source }) {
    /** @type {unknown[][]} */
    const keys = [[learner, assignment, exercise, attempt]];
    if (problem !== null) keys.push([exercise, problem]);
    if (source === "notebook") keys.push([assignment, exercise, attempt]);
    return keys.map((key) => JSON.stringify(key));
  }

  /**
   * Return the first check of each answer to each variant.
   * @param {LogEntry[]} entries
   */
  function selectDistinctChecks(entries) {
    const seenAnswers = new Set();
    return entries.filter(isGradedCheck).filter((check) => {
      const answers = listVariantKeys(check).map((key) => key + check.answer);
      const isNew = !answers.some((answer) => seenAnswers.has(answer));
      for (const answer of answers) seenAnswers.add(answer);
      return isNew;
    });
  }

  /**
   * Return the ids whose latest first check was correct, and preceded its solution.
   * @param {LogEntry[]} entries
   */
  function findMasteredExercises(entries) {
    /** @type {Set<string>[]} */
    const [masteredIds, checkedKeys, solutionKeys] = [new Set(), new Set(), new Set()];
    for (const entry of entries) {
      const keys = listVariantKeys(entry);
      if (entry.event === "solution") for (const key of keys) solutionKeys.add(key);
      if (!isGradedCheck(entry)) continue;
      if (!keys.some((key) => checkedKeys.has(key))) {
        const isMastered = entry.status === "correct" && !keys.some((key) => solutionKeys.has(key));
        if (isMastered) masteredIds.add(entry.exercise);
        else masteredIds.delete(entry.exercise);
      }
      for (const key of keys) checkedKeys.add(key);
    }
    return masteredIds;
  }

  /**
   * Return a row of totals for each lesson and practice exam.
   * @type {(entries: LogEntry[], catalog: Catalog) => LessonTotals[]}
   */
  function summarizeLessons(entries, catalog) {
    const triedIds = new Set(entries.filter(isGradedCheck).map((entry) => entry.exercise));
    const solvedIds = new Set(
      entries.filter((entry) => entry.status === "correct").map((entry) => entry.exercise),
    );
    const masteredIds = findMasteredExercises(entries);
    const selfMarks = new Map(
      entries.filter((entry) => entry.event === "self_mark").map((entry) => [entry.exercise, entry]),
    );
    return catalog.lessons.map((lesson) => {
      const checkedIds = lesson.exercises.filter(({ isWritten }) => !isWritten).map(({ id }) => id);
      const writtenIds = lesson.exercises.filter(({ isWritten }) => isWritten).map(({ id }) => id);
      const marks = writtenIds.flatMap((id) => selfMarks.get(id) ?? []);
      return {
        lesson,
        checkedCount: checkedIds.length,
        triedCount: checkedIds.filter((id) => triedIds.has(id)).length,
        solvedCount: checkedIds.filter((id) => solvedIds.has(id)).length,
        masteredCount: checkedIds.filter((id) => masteredIds.has(id)).length,
        writtenCount: writtenIds.filter((id) => triedIds.has(id)).length,
        ownPoints: marks.reduce((sum, mark) => sum + (mark.points ?? 0), 0),
        maxOwnPoints: marks.reduce((sum, mark) => sum + (mark.max_points ?? 0), 0),
      };
    });
  }

  /**
   * Return each known mistake that was made, the most frequent first.
   * @param {Progress} progress
   * @param {Catalog} catalog
   */
  function countMistakes({ entries, sittings }, catalog) {
    const answers = [
      ...selectDistinctChecks(entries),
      ...sittings.flatMap(({ parts }) => Object.values(parts)),
    ];
    return [...Map.groupBy(answers, ({ mistake }) => mistake ?? "")]
      .flatMap(([name, { length }]) => {
        const mistake = catalog.mistakes.get(name);
        return mistake ? [{ name, ...mistake, count: length }] : [];
      })
      .sort((a, b) => b.count - a.count);
  }

  return { isGradedCheck, selectDistinctChecks, findMasteredExercises, summarizeLessons, countMistakes };
})();

/**
 * @typedef {{lesson: LessonSummary, checkedCount: number, triedCount: number, solvedCount: number,
 *   masteredCount: number, writtenCount: number, ownPoints: number, maxOwnPoints: number}} LessonTotals
 */
