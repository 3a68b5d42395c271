// The progress page: mastery by lesson, mistakes, sittings, and the buttons that carry them away.
"use strict";

(async () => {
  const { createElement, findElement, root } = Shrinklab;
  const { createLink, createTable, formatCount } = CourseCatalog;
  const summary = findElement(document, "#progress-summary", HTMLElement);
  const transferStatus = findElement(document, "#transfer-status", HTMLElement);
  const fileInput = findElement(document, "#import-file", HTMLInputElement);

  /** @type {(id: string, ...children: (Node | string)[]) => void} */
  const fill = (id, ...children) =>
    findElement(document, `#${id}`, HTMLElement).replaceChildren(...children);

  /** @param {LessonTotals[]} totals */
  function showLessons(totals) {
    const masteredCount = totals.reduce((sum, row) => sum + row.masteredCount, 0);
    const checkedCount = totals.reduce((sum, row) => sum + row.checkedCount, 0);
    summary.textContent = `You have mastered ${masteredCount} of ${checkedCount} checked exercises.`;
    const rows = totals.map((row) => {
      const meter = Object.assign(createElement("progress"), {
        max: row.checkedCount,
        value: row.masteredCount,
      });
      meter.ariaHidden = "true";
      return [
        createLink({ text: row.lesson.label, link: root + row.lesson.path }),
        createElement("span", meter, `${row.masteredCount} of ${row.checkedCount}`),
        String(row.triedCount),
        String(row.solvedCount),
        String(row.writtenCount),
        row.maxOwnPoints ? `${row.ownPoints} of ${row.maxOwnPoints}` : "",
      ];
    });
    fill(
      "lesson-totals",
      createTable(["Lesson", "Mastered", "Tried", "Solved", "Written", "Own points"], rows),
    );
  }

  /** @type {(progress: Progress, catalog: Catalog) => void} */
  function showMistakes(progress, catalog) {
    const items = Mastery.countMistakes(progress, catalog).map(({ title, count, section }) =>
      createElement(
        "li",
        `You ${title} (${count === 1 ? "once" : formatCount(count, "time")}). See `,
        createLink(section),
        ".",
      ),
    );
    fill("mistakes", items.length ? createElement("ol", ...items) : createElement("p", "None so far."));
  }

  /** @type {(sittings: Sitting[], catalog: Catalog) => void} */
  function showSittings(sittings, catalog) {
    /** @type {HTMLElement[]} */
    const results = [];
    const rows = sittings.flatMap((sitting) => {
      const exam = catalog.exams.get(sitting.exam);
      if (!exam?.durationMinutes) return []; // from a later release
      const result = ExamResults.scoreSitting(exam, sitting);
      const date = new Date(ProgressFormat.parseTime(sitting.started_at) / 1000).toLocaleDateString();
      const link = `${root}notebooks/${exam.key}.html?sitting=${sitting.id}`;
      const hasPaper = CourseCatalog.hasPaper(exam, sitting);
      const title = hasPaper ? createLink({ text: exam.title, link }) : exam.title;
      if (sitting.submitted_at === null)
        return [[title, date, "not submitted", "", String(result.minutes)]];
      if (!hasPaper) {
        const label = createElement("summary", `Result of ${exam.title}, sat elsewhere on ${date}`);
        results.push(createElement("details", label, ExamResults.createResultElement(result, catalog)));
      }
      const status = result.unmarkedLabels.length ? `${result.unmarkedLabels.length} to mark` : "marked";
      return [
        [title, date, status, `${result.points} of ${result.totalPoints}`, String(result.minutes)],
      ];
    });
    const table = createTable(["Exam", "Started", "Status", "Points", "Minutes"], rows);
    fill("sittings", rows.length ? table : createElement("p", "None so far."), ...results);
  }

  async function showProgress() {
    try {
      const catalog = await CourseCatalog.load();
      const progress = { entries: ProgressStore.readEntries(), sittings: ProgressStore.readSittings() };
      showLessons(Mastery.summarizeLessons(progress.entries, catalog));
      showMistakes(progress, catalog);
      showSittings(progress.sittings, catalog);
    } catch (error) {
      fill("lesson-totals", CourseCatalog.createLoadError(error));
    }
  }

  /** @type {(text: string, status: "correct" | "unreadable") => void} */
  function showTransferStatus(text, status) {
    transferStatus.replaceChildren(
      Object.assign(createElement("p", text), { className: `verdict ${status}` }),
    );
  }

  async function importFile() {
    const file = fileInput.files?.[0];
    if (!file) return;
    transferStatus.replaceChildren();
    try {
      const { checkCount, sittingCount } = ProgressStore.importProgress(
        await ProgressFormat.readFile(file),
      );
      await showProgress();
      showTransferStatus(
        `Added ${formatCount(checkCount, "check")} and ${formatCount(sittingCount, "sitting")}.`,
        "correct",
      );
    } catch (error) {
      showTransferStatus(
        `Nothing was imported from ${file.name}. ${/** @type {Error} */ (error).message}`,
        "unreadable",
      );
    }
    fileInput.value = ""; // Otherwise choosing the same file again would fire no event.
  }

  async function deleteProgress() {
    if (
      !confirm("Delete all your answers, drafts and mock exams from this browser? This can't be undone.")
    )
      return;
    ProgressStore.deleteProgress();
    await showProgress();
    showTransferStatus("Your progress has been deleted from this browser.", "correct");
  }

  findElement(document, "#export", HTMLButtonElement).onclick = ProgressStore.exportProgress;
  findElement(document, "#import", HTMLButtonElement).onclick = () => fileInput.click();
  findElement(document, "#delete", HTMLButtonElement).onclick = deleteProgress;
  fileInput.onchange = importFile;
  ProgressStore.watchOtherTabs(showProgress);
  await showProgress();
})();
