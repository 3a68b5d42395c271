// A page of exercises: it replaces each printed question with a form, and totals a practice exam.
"use strict";

(async () => {
  const { findElement } = Shrinklab;
  const { findCurrentVariant, selectNextVariant } = VariantSelection;
  const resultElement = document.getElementById("exam-result");
  /** @type {Map<string, QuestionForm>} */
  const forms = new Map();

  /** @type {(catalog: Catalog, choice: VariantChoice) => QuestionForm} */
  function showVariant(catalog, choice) {
    const { exercise, variant } = choice;
    const drawVariant = () => {
      const form = showVariant(
        catalog,
        selectNextVariant(exercise, ProgressStore.readEntries(exercise.id), variant),
      );
      form.log("drawn");
      form.question.focus();
    };
    const buttons =
      exercise.variants.length > 1 ? [QuestionForm.createButton("New numbers", drawVariant)] : [];
    const form = new QuestionForm(catalog, choice, "exercises", buttons);
    forms.set(exercise.id, form);
    form.restore();
    const container = findElement(document, `[data-exercise="${exercise.id}"]`, HTMLElement);
    findElement(container, "form, .question", HTMLElement).replaceWith(form.element);
    return form;
  }

  /** @type {(catalog: Catalog, exercise: ExerciseData) => void} */
  function showCurrentVariant(catalog, exercise) {
    const variant = findCurrentVariant(exercise, ProgressStore.readEntries(exercise.id));
    const form = forms.get(exercise.id);
    if (form?.variant === variant) form.restore();
    else showVariant(catalog, { exercise, variant, isRepeat: false });
  }

  /** @param {Catalog} catalog */
  function showResult(catalog) {
    const exam = catalog.exams.get(resultElement?.dataset.exam ?? "");
    if (!exam) return;
    const result = ExamResults.scorePracticeExam(exam, (id) => forms.get(id)?.readEntries() ?? []);
    const isStarted = [...forms.values()].some((form) => form.readEntries().some(Mastery.isGradedCheck));
    resultElement?.replaceChildren(
      isStarted ? ExamResults.createResultElement(result, catalog) : "You haven't checked any task yet.",
    );
  }

  const containers = /** @type {NodeListOf<HTMLElement>} */ (
    document.querySelectorAll("[data-exercise]")
  );
  const loads = Array.from(containers, async (container) => {
    try {
      const id = container.dataset.exercise ?? "";
      showCurrentVariant(...(await Promise.all([CourseCatalog.load(), CourseCatalog.loadExercise(id)])));
    } catch (error) {
      container.append(CourseCatalog.createLoadError(error));
    }
    container.ariaBusy = "false";
  });
  await Promise.all(loads);
  const catalog = forms.values().next().value?.catalog;
  if (!catalog) return;
  showResult(catalog);
  BrowserStorage.events.addEventListener("write", () => showResult(catalog));
  ProgressStore.watchOtherTabs(() => {
    for (const { exercise } of [...forms.values()]) showCurrentVariant(catalog, exercise);
    showResult(catalog);
  });
})();
