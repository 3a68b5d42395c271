// The drill: one new variant after another, from the lessons that the menu selects.
"use strict";

(async () => {
  const { createElement, findElement, readPreference, savePreference } = Shrinklab;
  const container = findElement(document, "#drill", HTMLElement);
  const scopeMenu = findElement(document, "#drill-scope", HTMLSelectElement);
  /** @type {QuestionForm | undefined} */
  let form;
  let requestCount = 0;

  /**
   * Resolve to the question that was served last, if it is unanswered.
   * @param {LessonSummary[]} lessons
   * @param {LogEntry[]} entries
   */
  async function loadPendingChoice(lessons, entries) {
    const latest = entries.findLast((entry) => entry.source === "website" && entry.cell === "drill");
    if (latest?.event !== "drawn" || !lessons.some(({ drillIds }) => drillIds.includes(latest.exercise)))
      return null;
    const exercise = await CourseCatalog.loadExercise(latest.exercise);
    const variant = exercise.variants.find(({ digest }) => digest === latest.problem);
    if (!variant) return null;
    return {
      exercise,
      variant,
      isRepeat: VariantSelection.selectVariantEntries(entries, exercise, variant).length > 1,
    };
  }

  /** @type {(catalog: Catalog, choice: VariantChoice) => QuestionForm} */
  function showChoice(catalog, choice) {
    const { id } = choice.exercise;
    const lesson = catalog.lessons.find(({ drillIds }) => drillIds.includes(id));
    const title = lesson?.exercises.find((exercise) => exercise.id === id)?.title ?? "";
    const nextButton = QuestionForm.createButton("Next", async () => {
      await serveQuestion();
      form?.question.focus();
    });
    const newForm = new QuestionForm(catalog, choice, "drill", [nextButton]);
    const lessonLabel = Object.assign(createElement("p", lesson?.label ?? ""), { className: "eyebrow" });
    container.replaceChildren(lessonLabel, createElement("h2", title), newForm.element);
    container.dataset.exercise = id;
    return newForm;
  }

  async function serveQuestion() {
    const requestNumber = ++requestCount;
    container.ariaBusy = "true";
    try {
      const [catalog, entries] = [await CourseCatalog.load(), ProgressStore.readEntries()];
      const lessons = VariantSelection.listDrillLessons(scopeMenu.value, entries, catalog);
      const pendingChoice = form ? null : await loadPendingChoice(lessons, entries);
      const choice =
        pendingChoice ??
        (await VariantSelection.selectDrillVariant(lessons, form?.exercise.id, entries, Math.random));
      if (requestNumber !== requestCount) return;
      form = showChoice(catalog, choice);
      if (!pendingChoice) form.log("drawn");
      else if (!choice.isRepeat) form.restore();
    } catch (error) {
      container.append(CourseCatalog.createLoadError(error));
    }
    container.ariaBusy = "false";
  }

  const savedScope = readPreference("drill-scope");
  scopeMenu.selectedIndex = Math.max(
    [...scopeMenu.options].findIndex(({ value }) => value === savedScope),
    0,
  );
  scopeMenu.addEventListener("change", () => {
    savePreference("drill-scope", scopeMenu.value);
    serveQuestion();
  });
  await serveQuestion();
})();
