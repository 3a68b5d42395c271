// One variant with its answer box, verdict, hints, solution and rubric. Exercise pages and the
// drill share it. Only HTML that Python rendered is parsed: what a learner types stays text.
"use strict";

class QuestionForm {
  static REPEAT_NOTICE =
    "You have seen every variant of this exercise. This one is a repeat, so answering it again " +
    "won't change your mastery.";

  /**
   * @param {Catalog} catalog
   * @param {VariantChoice} choice
   * @param {"exercises" | "drill"} origin Stored as the `cell` of each entry.
   * @param {HTMLButtonElement[]} extraButtons
   */
  constructor(catalog, { exercise, variant, isRepeat }, origin, extraButtons) {
    const { createElement } = Shrinklab;
    const { createButton, createBlock } = QuestionForm;
    this.catalog = catalog;
    this.exercise = exercise;
    this.variant = variant;
    this.origin = origin;
    this.question = Object.assign(createBlock("question", variant.questionHtml), { tabIndex: -1 });
    this.options = [...this.question.querySelectorAll("input")];
    this.box = this.options.length ? null : this.createBox();
    this.feedback = Object.assign(createBlock("feedback"), { role: "status" });
    this.hints = Object.assign(createBlock("hints"), { ariaLive: "polite" });
    this.solution = Object.assign(createBlock("solution"), { tabIndex: -1 });

    const buttons = createBlock("question-buttons");
    const checkLabel = variant.key ? "Check" : "Check against the rubric";
    buttons.append(Object.assign(createElement("button", checkLabel), { className: "primary" }));
    if (variant.hintsHtml.length) buttons.append(createButton("Hint", () => this.showHint()));
    buttons.append(
      createButton("Solution", () => this.openSolution()),
      ...extraButtons,
    );
    this.element = createElement("form", this.question);
    if (isRepeat) {
      this.question.prepend(
        Object.assign(createElement("p", QuestionForm.REPEAT_NOTICE), { className: "verdict" }),
      );
    }
    if (this.box) {
      this.element.append(
        Object.assign(createElement("label", "Your answer", this.box), { className: "answer" }),
      );
    }
    this.element.append(buttons, this.feedback, this.hints, this.solution);
    this.element.addEventListener("submit", (event) => {
      event.preventDefault();
      this.check();
    });
    this.element.addEventListener("input", ({ target }) => {
      if (target instanceof Node && this.solution.contains(target)) return;
      ProgressStore.saveDraft(exercise.id, variant.digest, this.readAnswer());
      // The verdict was on other text.
      if (variant.key) this.feedback.replaceChildren();
    });
  }

  /** @type {(label: string, onclick: () => unknown) => HTMLButtonElement} */
  static createButton = (label, onclick) =>
    Object.assign(Shrinklab.createElement("button", label), { type: "button", onclick });

  /** @type {(className: string, innerHTML?: string) => HTMLElement} */
  static createBlock = (className, innerHTML = "") =>
    Object.assign(Shrinklab.createElement("div"), { className, innerHTML });

  createBox() {
    const { createElement } = Shrinklab;
    // There is no numeric input mode, because its keypad can lack the minus sign and the comma.
    const box = this.variant.key
      ? Object.assign(createElement("input"), {
          autocomplete: "off",
          autocapitalize: "off",
          spellcheck: false,
        })
      : Object.assign(createElement("textarea"), { rows: 6 });
    box.maxLength = ProgressFormat.MAX_ANSWER_LENGTH;
    return box;
  }

  readAnswer() {
    return (
      this.box?.value ??
      this.options.flatMap(({ checked, value }) => (checked ? [value] : [])).join(", ")
    );
  }

  /** @param {string} text */
  writeAnswer(text) {
    if (this.box && this.box.value !== text) this.box.value = text;
    for (const option of this.options) option.checked = text.includes(option.value);
  }

  readEntries() {
    return VariantSelection.selectVariantEntries(
      ProgressStore.readEntries(this.exercise.id),
      this.exercise,
      this.variant,
    );
  }

  /** @param {LogEntry["event"]} event @param {Partial<LogEntry>} [fields] */
  log(event, fields) {
    const { exercise, variant } = this;
    const identity = { exercise: exercise.id, version: exercise.version, attempt: variant.attempt };
    ProgressStore.appendEntry({
      event,
      ...identity,
      problem: variant.digest,
      cell: this.origin,
      ...fields,
    });
  }

  /** Show the stored answer and its verdict, which another tab may have changed. */
  restore() {
    const { key, digest } = this.variant;
    const check = this.readEntries().findLast(Mastery.isGradedCheck);
    const draft = ProgressStore.readDraft(this.exercise.id, digest);
    const text = draft ?? QuestionForm.decodeAnswer(check?.answer);
    this.writeAnswer(text);
    if (!key) {
      if (check) this.showMarkingGuide();
      return;
    }
    const grade = gradeAnswer(key, text);
    const isChecked = check && QuestionForm.encodeGrade(grade) === check.answer;
    this.feedback.replaceChildren(isChecked ? CourseCatalog.createVerdict(grade, this.catalog) : "");
  }

  /**
   * Return the text of a recorded answer.
   * @param {string | undefined} answerJson
   */
  static decodeAnswer(answerJson) {
    try {
      return [JSON.parse(answerJson ?? '""')].flat().join(", ");
    } catch {
      return ""; // An imported answer can be any JSON that Python reads, including NaN.
    }
  }

  /**
   * Return the recorded answer, or null if it doesn't count in progress.
   * @param {Grade} grade
   */
  static encodeGrade({ status, answer }) {
    if (status === "blank" || status === "unreadable") return null;
    return ProgressFormat.encodeAnswer(/** @type {number | string | number[] | string[]} */ (answer));
  }

  check() {
    const [text, key] = [this.readAnswer(), this.variant.key];
    if (/^[\s.…]*$/.test(text)) {
      const feedback = this.box ? "Type your answer in the box first." : "Choose an option first.";
      this.showVerdict({ status: "blank", feedback, mistake: null, answer: null });
    } else if (key) {
      const grade = gradeAnswer(key, text);
      const answer = QuestionForm.encodeGrade(grade);
      const status = grade.status === "correct" ? "correct" : "wrong";
      if (answer !== null) this.log("check", { answer, status, mistake: grade.mistake });
      this.showVerdict(grade);
    } else {
      this.log("check", {
        answer: ProgressFormat.encodeAnswer(text.trim()),
        status: "written",
        mistake: null,
      });
      const message = Shrinklab.createElement("p", "Recorded. Now mark it yourself.");
      this.feedback.replaceChildren(Object.assign(message, { className: "verdict" }));
      this.showMarkingGuide();
    }
  }

  /** @param {Grade} grade */
  showVerdict(grade) {
    this.feedback.replaceChildren(CourseCatalog.createVerdict(grade, this.catalog));
  }

  showHint() {
    const html = this.variant.hintsHtml[this.hints.childElementCount];
    if (html) this.hints.append(QuestionForm.createBlock("hint", html));
  }

  openSolution() {
    if (!this.solution.hasChildNodes()) this.log("solution");
    this.showMarkingGuide();
    this.solution.focus();
  }

  showMarkingGuide() {
    const { rubric, solutionHtml } = this.variant.guide;
    this.solution.innerHTML = solutionHtml;
    if (rubric.length) this.solution.prepend(this.createRubric());
  }

  createRubric() {
    const { createElement } = Shrinklab;
    const { formatCount } = CourseCatalog;
    const { rubric } = this.variant.guide;
    const entries = this.readEntries();
    const latestMark = entries.findLast(({ event }) => event === "self_mark");
    const fieldset = createElement("fieldset", createElement("legend", "Tick what your answer does"));
    fieldset.disabled = !entries.some(Mastery.isGradedCheck);
    const checkboxes = rubric.map(({ html, points }, index) => {
      const checked = latestMark?.earned_lines?.includes(index) ?? false;
      const checkbox = Object.assign(createElement("input"), { type: "checkbox", checked });
      const pointsLabel = createElement("span", formatCount(points, "point"));
      fieldset.append(createElement("label", checkbox, QuestionForm.createBlock("", html), pointsLabel));
      return checkbox;
    });
    const maxPoints = rubric.reduce((sum, line) => sum + line.points, 0);
    const status = Object.assign(createElement("span"), { role: "status" });
    /** @param {number | undefined} points */
    const showPoints = (points) => {
      const unmarkedText = fieldset.disabled ? "Check an answer to mark it." : "Not marked yet";
      status.textContent =
        points === undefined ? unmarkedText : `${points} of ${formatCount(maxPoints, "point")}`;
    };
    const mark = () => {
      const indexes = checkboxes.flatMap((checkbox, index) => (checkbox.checked ? [index] : []));
      const points = indexes.reduce((sum, index) => sum + rubric[index].points, 0);
      this.log("self_mark", { earned_lines: indexes, points, max_points: maxPoints });
      showPoints(points);
    };
    const noneButton = QuestionForm.createButton("None of these", () => {
      for (const checkbox of checkboxes) checkbox.checked = false;
      mark();
    });
    fieldset.addEventListener("change", mark);
    fieldset.append(createElement("p", noneButton, " ", status));
    showPoints(latestMark?.points);
    return Object.assign(fieldset, { className: "rubric" });
  }
}
