// The `ExamHost` that gives player.js its papers from data, and keeps its sittings in the browser.
// It follows exams/sitting.py and notebook/exam_widget.py.
"use strict";

/**
 * @typedef {{key: NumberKey | OptionsKey | null, guide: MarkingGuideView}} MockPartData
 * @typedef {{paper: PaperView, parts: Record<string, MockPartData>}} MockData Its parts are by label.
 */

/** @implements {ExamHost} */
class BrowserExamHost {
  static BLANK_HTML = "<p>A blank answer earns no points.</p>";

  /** @param {Catalog} catalog @param {ExamSummary} exam @param {(isRepeat: boolean) => void} onShown */
  constructor(catalog, exam, onShown) {
    this.catalog = catalog;
    this.exam = exam;
    this.onShown = onShown;
    /**
     * Each loaded sitting as it was then. A new one is stored once it changes.
     * @type {Record<string, Sitting>}
     */
    this.loadedSittings = {};
  }

  /** Return the stored sittings whose papers this build has, oldest first. */
  listSittings() {
    return ProgressStore.readSittings().filter((sitting) => CourseCatalog.hasPaper(this.exam, sitting));
  }

  /**
   * Return a blank sitting of the first unused paper, or else of the one used longest ago.
   * @returns {Sitting}
   */
  createSitting() {
    const usedAttempts = this.listSittings().map(({ attempt }) => attempt);
    const [attempt] = [...Array(this.exam.paperCount).keys()].sort(
      (a, b) => usedAttempts.lastIndexOf(a) - usedAttempts.lastIndexOf(b),
    );
    const now = ProgressStore.getCurrentTime();
    const parts = this.exam.parts.map(({ id, version }) => [
      id,
      { version, answer: "", edited_at: now, points: null, mistake: null, earned_lines: [] },
    ]);
    return {
      id: ProgressStore.reserveSittingId(this.exam.key),
      exam: this.exam.key,
      learner: ProgressStore.LEARNER,
      attempt,
      started_at: now,
      submitted_at: null,
      elapsed_seconds: 0,
      parts: Object.fromEntries(parts),
    };
  }

  /** @param {Sitting} sitting */
  loadPaper({ attempt }) {
    return /** @type {Promise<MockData>} */ (Shrinklab.loadData(`mocks/${this.exam.key}-${attempt}`));
  }

  /**
   * Return `sitting` with the fields in `changes`, by label.
   * @param {Sitting} sitting
   * @param {Record<string, Partial<SittingPart>>} changes
   */
  changeParts(sitting, changes) {
    const parts = { ...sitting.parts };
    for (const { id, label } of this.exam.parts) {
      if (changes[label])
        parts[id] = { ...parts[id], ...changes[label], edited_at: ProgressStore.getCurrentTime() };
    }
    return { ...sitting, parts };
  }

  /**
   * Return null for a written answer that isn't blank.
   * @type {(part: MockPartData, text: string) => Grade | null}
   */
  static gradePart = ({ key }, text) => {
    if (key) return gradeAnswer(key, text);
    return /^[ .…\n\t]*$/.test(text)
      ? { status: "blank", feedback: "", mistake: null, answer: null }
      : null;
  };

  /** @param {Sitting} sitting @returns {SittingState} */
  createState(sitting) {
    return {
      answers: Object.fromEntries(
        this.exam.parts.map(({ id, label }) => [label, sitting.parts[id].answer]),
      ),
      elapsedSeconds: sitting.elapsed_seconds,
      isSubmitted: sitting.submitted_at !== null,
      isOnlyInMemory: BrowserStorage.hasUnsavedValues(),
    };
  }

  /** @param {Sitting} sitting */
  renderResult(sitting) {
    return ExamResults.createResultElement(ExamResults.scoreSitting(this.exam, sitting), this.catalog)
      .outerHTML;
  }

  /** @param {Sitting} sitting @param {MockData} data @returns {Review} */
  createReview(sitting, data) {
    const parts = this.exam.parts.map(({ id, label, isWritten }) => {
      const { answer, points, earned_lines } = sitting.parts[id];
      const { guide } = data.parts[label];
      const grade = BrowserExamHost.gradePart(data.parts[label], answer);
      let verdictHtml = grade && CourseCatalog.createVerdict(grade, this.catalog, true).outerHTML;
      if (grade?.status === "blank") verdictHtml = BrowserExamHost.BLANK_HTML;
      // An imported file can name lines that the rubric lacks.
      const lines = earned_lines
        .filter((index) => index < guide.rubric.length)
        .map((index) => index + 1);
      return [label, { guide, verdictHtml, earnedLines: isWritten && points !== null ? lines : null }];
    });
    return { parts: Object.fromEntries(parts), resultHtml: this.renderResult(sitting) };
  }

  /** @param {Sitting} sitting @returns {Promise<SittingView>} */
  async createView(sitting) {
    const data = await this.loadPaper(sitting);
    this.loadedSittings[sitting.id] = sitting;
    const firstOfPaper = this.listSittings().find(({ attempt }) => attempt === sitting.attempt);
    this.onShown(firstOfPaper !== undefined && firstOfPaper.id !== sitting.id);
    const review = sitting.submitted_at === null ? null : this.createReview(sitting, data);
    return { ...this.createState(sitting), id: sitting.id, paper: data.paper, review };
  }

  /**
   * The URL's `sitting` parameter selects an earlier sitting.
   * @param {string | null} id
   */
  async load(id) {
    const sittings = this.listSittings();
    const requestedId = id ?? new URLSearchParams(location.search).get("sitting");
    return this.createView(
      sittings.find((sitting) => sitting.id === requestedId) ?? sittings.at(-1) ?? this.createSitting(),
    );
  }

  /** @param {string} id @param {Answers} answers @param {number} elapsedSeconds */
  async save(id, answers, elapsedSeconds) {
    const changes = Object.entries(answers).map(([label, text]) => [
      label,
      { answer: text.toWellFormed() },
    ]);
    const sitting = ProgressStore.updateSitting(this.loadedSittings[id], (latest) => {
      if (latest.submitted_at === null) {
        const seconds = Math.min(
          Math.max(latest.elapsed_seconds, elapsedSeconds),
          ProgressFormat.MAX_ELAPSED_SECONDS,
        );
        return { ...this.changeParts(latest, Object.fromEntries(changes)), elapsed_seconds: seconds };
      }
      if (changes.length) throw new Error("This sitting has been submitted, so its answers are final.");
      return latest;
    });
    return this.createState(sitting);
  }

  /** @param {string} id @param {string} label @param {string} text */
  async validate(id, label, text) {
    const grade = BrowserExamHost.gradePart(
      (await this.loadPaper(this.loadedSittings[id])).parts[label],
      text,
    );
    return grade?.status === "unreadable" ? grade.feedback : "";
  }

  /** @param {string} id */
  async submit(id) {
    const data = await this.loadPaper(this.loadedSittings[id]);
    const sitting = ProgressStore.updateSitting(this.loadedSittings[id], (latest) => {
      if (latest.submitted_at !== null) return latest;
      /** @type {Record<string, Partial<SittingPart>>} */
      const changes = {};
      for (const { id: exerciseId, label, points } of this.exam.parts) {
        const grade = BrowserExamHost.gradePart(data.parts[label], latest.parts[exerciseId].answer);
        if (grade)
          changes[label] = { points: grade.status === "correct" ? points : 0, mistake: grade.mistake };
      }
      return { ...this.changeParts(latest, changes), submitted_at: ProgressStore.getCurrentTime() };
    });
    return this.createView(sitting);
  }

  /** @param {string} id @param {string} label @param {number[]} lines */
  async mark(id, label, lines) {
    const { rubric } = (await this.loadPaper(this.loadedSittings[id])).parts[label].guide;
    const indexes = lines.map((line) => line - 1);
    const change = {
      earned_lines: indexes,
      points: indexes.reduce((sum, index) => sum + rubric[index].points, 0),
    };
    return this.renderResult(
      ProgressStore.updateSitting(this.loadedSittings[id], (latest) =>
        this.changeParts(latest, { [label]: change }),
      ),
    );
  }

  /** An unfinished later sitting, such as one that another tab began, is resumed instead. */
  async startAnother() {
    const latest = this.listSittings().at(-1);
    const sitting = latest?.submitted_at === null ? latest : this.createSitting();
    if (location.search) history.replaceState(null, "", location.pathname);
    return this.createView(ProgressStore.updateSitting(sitting, (unchanged) => unchanged));
  }
}

(async () => {
  const root = Shrinklab.findElement(document, "#mock", HTMLElement);
  const repeatNotice = Shrinklab.findElement(document, "#repeat-notice", HTMLElement);
  try {
    const catalog = await CourseCatalog.load();
    const exam = /** @type {ExamSummary} */ (catalog.exams.get(root.dataset.exam ?? ""));
    const host = new BrowserExamHost(catalog, exam, (isRepeat) => (repeatNotice.hidden = !isRepeat));
    const player = new ExamPlayer(root, host);
    addEventListener("pagehide", () => player.autosaver?.isRunning && player.autosaver.save());
  } catch (error) {
    root.replaceChildren(CourseCatalog.createLoadError(error));
  }
})();
