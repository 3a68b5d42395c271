// The learner's mastery on the front page, in all and beside each chapter.
"use strict";

(() => {
  const { createElement, findElement } = Shrinklab;
  const summary = findElement(document, "#progress-summary", HTMLElement);

  /** @type {(chapter: string, ...children: (Node | string)[]) => void} */
  function showChapterProgress(chapter, ...children) {
    findElement(
      document,
      `.chapters [data-chapter="${chapter}"] .chapter-progress`,
      HTMLElement,
    ).replaceChildren(...children);
  }

  async function showProgress() {
    const [entries, sittings] = [ProgressStore.readEntries(), ProgressStore.readSittings()];
    if (!entries.length && !sittings.length && summary.hidden) return;
    const catalog = await CourseCatalog.load();
    const totals = Mastery.summarizeLessons(entries, catalog);
    for (const { lesson, checkedCount, masteredCount, triedCount } of totals) {
      const meter = Object.assign(createElement("progress"), {
        max: checkedCount,
        value: masteredCount,
      });
      meter.ariaHidden = "true";
      showChapterProgress(
        lesson.chapter,
        ...(triedCount ? [meter, `${masteredCount} of ${checkedCount} mastered`] : []),
      );
    }
    for (const exam of catalog.exams.values()) {
      if (exam.durationMinutes === null) continue;
      const sitting = sittings.findLast(({ exam: key }) => key === exam.key);
      let text = sitting ? "Started, and not submitted" : "";
      if (sitting?.submitted_at) {
        const { points, totalPoints, unmarkedLabels } = ExamResults.scoreSitting(exam, sitting);
        text = `${points} of ${totalPoints} points`;
        if (unmarkedLabels.length) text += `, with ${unmarkedLabels.length} to mark`;
      }
      showChapterProgress(exam.key, text);
    }
    const masteredCount = totals.reduce((sum, row) => sum + row.masteredCount, 0);
    const checkedCount = totals.reduce((sum, row) => sum + row.checkedCount, 0);
    findElement(summary, "span", HTMLElement).textContent =
      `You have mastered ${masteredCount} of ${checkedCount} checked exercises.`;
    summary.hidden = false;
    // A browser that has only imported progress has no bookmark.
    const latestId = entries.at(-1)?.exercise;
    const lesson = catalog.lessons.find(({ exercises }) => exercises.some(({ id }) => id === latestId));
    if (lesson) Bookmark.showFallback(lesson.path, `${lesson.label} (exercises)`);
  }

  ProgressStore.watchOtherTabs(showProgress);
  showProgress();
})();
