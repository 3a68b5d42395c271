// Which variant a page resumes or serves next, given the entries. It follows attempts.py and
// drill_selection.py, but can choose only among the variants that were exported.
"use strict";

/** @typedef {{exercise: ExerciseData, variant: VariantData, isRepeat: boolean}} VariantChoice */

const VariantSelection = (() => {
  // A scope is one of these or a lesson's key.
  const [STARTED_LESSONS, ALL_LESSONS] = ["started", "all"];
  const RECENT_CHECK_COUNT = 60;
  const TARGETING_PROBABILITY = 2 / 3;

  /** @type {(entries: LogEntry[], exercise: ExerciseData, variant: VariantData) => LogEntry[]} */
  const selectVariantEntries = (entries, exercise, variant) =>
    entries.filter((entry) => entry.exercise === exercise.id && entry.problem === variant.digest);

  /**
   * Return the variant that an exercise page drew last, or else the first.
   * @type {(exercise: ExerciseData, entries: LogEntry[]) => VariantData}
   */
  function findCurrentVariant(exercise, entries) {
    const draw = entries.findLast(
      (entry) =>
        entry.exercise === exercise.id &&
        entry.event === "drawn" &&
        entry.source === "website" &&
        entry.cell !== "drill",
    );
    return exercise.variants.find(({ digest }) => digest === draw?.problem) ?? exercise.variants[0];
  }

  /**
   * Return the first unseen variant or, if none is left, the one that was used longest ago.
   * The first variant counts as seen, because the exercise page shows it.
   * @type {(exercise: ExerciseData, allEntries: LogEntry[], current?: VariantData) => VariantChoice}
   */
  function selectNextVariant(exercise, allEntries, current) {
    const entries = allEntries.filter((entry) => entry.exercise === exercise.id);
    /** @param {VariantData} variant */
    const findLastUse = ({ digest, attempt }) =>
      entries.findLastIndex(
        (entry) =>
          entry.problem === digest ||
          (entry.learner === ProgressStore.LEARNER && entry.attempt === attempt),
      );
    const unseen = exercise.variants.slice(1).find((variant) => findLastUse(variant) < 0);
    const [oldest = exercise.variants[0]] = exercise.variants
      .filter((variant) => variant !== current)
      .sort((a, b) => findLastUse(a) - findLastUse(b));
    return { exercise, variant: unseen ?? oldest, isRepeat: !unseen };
  }

  /**
   * If no lesson is started, the first counts as started.
   * @type {(scope: string, entries: LogEntry[], catalog: Catalog) => LessonSummary[]}
   */
  function listDrillLessons(scope, entries, catalog) {
    const lessons = catalog.lessons.filter(({ drillIds }) => drillIds.length);
    if (scope === ALL_LESSONS) return lessons;
    if (scope !== STARTED_LESSONS) return lessons.filter(({ key }) => key === scope);
    const triedIds = new Set(entries.filter(Mastery.isGradedCheck).map((entry) => entry.exercise));
    const startedLessons = lessons.filter(({ drillIds }) => drillIds.some((id) => triedIds.has(id)));
    return startedLessons.length ? startedLessons : lessons.slice(0, 1);
  }

  /**
   * Resolve to an unseen variant, or to a repeat if none is left. Two times in three it is one that
   * can diagnose a recent mistake. Otherwise exercises that are not mastered come first.
   * @param {LessonSummary[]} lessons
   * @param {string | undefined} previousId The exercise on display, which is not served again.
   * @param {LogEntry[]} entries
   * @param {() => number} random
   */
  async function selectDrillVariant(lessons, previousId, entries, random) {
    const candidateIds = lessons
      .flatMap(({ drillIds }) => drillIds.map((id) => ({ id, rank: random() })))
      .filter(({ id }) => id !== previousId)
      .sort((a, b) => a.rank - b.rank)
      .map(({ id }) => id);
    /** @param {string} id */
    const loadChoice = async (id) => selectNextVariant(await CourseCatalog.loadExercise(id), entries);
    const checks = Mastery.selectDistinctChecks(entries);
    const recentMistakes = checks.slice(-RECENT_CHECK_COUNT).flatMap((check) => check.mistake ?? []);
    if (recentMistakes.length && random() < TARGETING_PROBABILITY) {
      const mistake = recentMistakes[Math.floor(random() * recentMistakes.length)];
      const failedIds = new Set(
        checks.filter((check) => check.mistake === mistake).map((check) => check.exercise),
      );
      const relatedIds = lessons.flatMap(({ drillIds }) =>
        drillIds.some((id) => failedIds.has(id)) ? drillIds : [],
      );
      for (const id of candidateIds.filter((id) => relatedIds.includes(id))) {
        const choice = await loadChoice(id);
        if (!choice.isRepeat && choice.variant.mistakes.includes(mistake)) return choice;
      }
    }
    const masteredIds = Mastery.findMasteredExercises(entries);
    candidateIds.sort((a, b) => Number(masteredIds.has(a)) - Number(masteredIds.has(b)));
    for (const id of candidateIds) {
      const choice = await loadChoice(id);
      if (!choice.isRepeat) return choice;
    }
    return loadChoice(candidateIds[0]);
  }

  return {
    selectVariantEntries,
    findCurrentVariant,
    selectNextVariant,
    listDrillLessons,
    selectDrillVariant,
  };
})();
