// The interface of a mock exam, shared by the Jupyter widget and the website. It only displays:
// its host stores the sitting, grades it and renders the result.

/**
 * @typedef {{label: string, points: number, isWritten: boolean, promptHtml: string}} PartView
 * @typedef {{title: string, parts: PartView[]}} TaskView
 * @typedef {object} PaperView
 * @property {string} title
 * @property {number} durationMinutes
 * @property {string} omittedSubjectsHtml
 * @property {string} introductionHtml
 * @property {TaskView[]} tasks
 *
 * @typedef {{rubric: {html: string, points: number}[], solutionHtml: string}} MarkingGuideView
 * @typedef {object} PartReview
 * @property {MarkingGuideView} guide
 * @property {string | null} verdictHtml Null for a written answer, which the candidate marks.
 * @property {number[] | null} earnedLines Numbered from 1, or null if it is not marked yet.
 *
 * @typedef {Record<string, string>} Answers By part label.
 * @typedef {object} SittingState
 * @property {Answers} answers
 * @property {number} elapsedSeconds
 * @property {boolean} isSubmitted
 * @property {boolean} [isOnlyInMemory] The host couldn't store it, and has told the candidate.
 *
 * @typedef {{parts: Record<string, PartReview>, resultHtml: string}} Review
 * @typedef {SittingState & {id: string, paper: PaperView, review: Review | null}} SittingView
 *
 * @typedef {object} ExamHost Each promise rejects with an Error whose message the candidate reads.
 * @property {(id: string | null) => Promise<SittingView>} load Null selects the current sitting.
 * @property {(id: string, answers: Answers, elapsedSeconds: number) => Promise<SittingState>} save
 * @property {(id: string, label: string, text: string) => Promise<string>} validate
 *   Resolves to why a calculation's text is unreadable, or to an empty string.
 * @property {(id: string) => Promise<SittingView>} submit
 * @property {(id: string, label: string, lines: number[]) => Promise<string>} mark
 *   Resolves to the result's new HTML.
 * @property {(id: string) => Promise<SittingView>} startAnother
 */

/** The clock and the unsaved edits of one sitting. */
class ExamAutosaver {
  static HEARTBEAT_SECONDS = 2;
  // A longer gap between ticks means that the computer slept. A hidden tab ticks once a minute.
  static MAX_TICK_SECONDS = 150;

  /**
   * @param {ExamHost} host
   * @param {SittingView} sitting
   * @param {{onTick(): void, onSaved(state: SittingState): void, onError(error: Error): void}} listener
   */
  constructor(host, sitting, listener) {
    this.host = host;
    this.sittingId = sitting.id;
    this.listener = listener;
    this.elapsedSeconds = sitting.elapsedSeconds;
    /** @type {Answers} */
    this.unsavedAnswers = {};
    /** @type {number | undefined} */
    this.timer = undefined;
    this.lastTickTime = 0;
    this.lastSaveTime = 0;
  }

  get isRunning() {
    return this.timer !== undefined;
  }

  start() {
    this.lastTickTime = Date.now();
    this.timer ??= window.setInterval(() => {
      this.advanceClock();
      this.listener.onTick();
      if (Date.now() - this.lastSaveTime >= ExamAutosaver.HEARTBEAT_SECONDS * 1000) this.save();
    }, 500);
    return this.save();
  }

  stop() {
    this.advanceClock();
    window.clearInterval(this.timer);
    this.timer = undefined;
    return this.save();
  }

  advanceClock() {
    const now = Date.now();
    const seconds = (now - this.lastTickTime) / 1000;
    if (this.isRunning && seconds > 0 && seconds <= ExamAutosaver.MAX_TICK_SECONDS) {
      this.elapsedSeconds += seconds;
    }
    this.lastTickTime = now;
  }

  /** @param {string} label @param {string} text */
  edit(label, text) {
    this.unsavedAnswers[label] = text;
    return this.save();
  }

  /** Resolves to whether the host stored everything. What it didn't is sent again next time. */
  async save() {
    this.lastSaveTime = Date.now();
    const answers = { ...this.unsavedAnswers };
    try {
      const state = await this.host.save(this.sittingId, answers, this.elapsedSeconds);
      for (const [label, text] of Object.entries(answers)) {
        if (this.unsavedAnswers[label] === text) delete this.unsavedAnswers[label];
      }
      this.elapsedSeconds = Math.max(this.elapsedSeconds, state.elapsedSeconds);
      this.listener.onSaved(state);
      return true;
    } catch (error) {
      this.listener.onError(/** @type {Error} */ (error));
      return false;
    }
  }
}

class ExamPlayer {
  static MAX_ANSWER_LENGTH = 20000;

  /** @param {HTMLElement} root @param {ExamHost} host */
  constructor(root, host) {
    this.root = root;
    this.host = host;
    /** @type {ExamAutosaver | null} */
    this.autosaver = null;
    /** @type {Map<string, HTMLInputElement | HTMLTextAreaElement>} */
    this.answerBoxes = new Map();
    this.errorBanner = ExamPlayer.create("p", { className: "exam-error", role: "alert" });
    root.classList.add("exam", "mathjax_ignore", "tex2jax_ignore");
    root.replaceChildren(ExamPlayer.create("p", {}, "Preparing the paper…"), this.errorBanner);
    this.showWhenLoaded(host.load(null));
  }

  /** Stop the clock and save. Call it before removing the player. */
  dispose() {
    if (this.autosaver?.isRunning) this.autosaver.stop();
  }

  /**
   * Strings among `children` become text nodes, so what a candidate types is never parsed.
   * @template {keyof HTMLElementTagNameMap} Tag
   * @param {Tag} tag
   * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
   * @param {(Node | string)[]} children
   */
  static create(tag, properties, ...children) {
    const element = document.createElement(tag);
    Object.assign(element, properties);
    element.append(...children);
    return element;
  }

  /** @param {string} label @param {() => unknown} onclick @param {string} [className] */
  static createButton(label, onclick, className = "") {
    return ExamPlayer.create("button", { type: "button", onclick, className }, label);
  }

  /** Only for HTML that the course itself rendered. @param {string} innerHTML */
  static createContent(innerHTML) {
    const content = ExamPlayer.create("div", { className: "exam-content", innerHTML });
    // A region that scrolls sideways must be reachable by keyboard.
    for (const block of content.querySelectorAll("pre, table")) block.setAttribute("tabindex", "0");
    return content;
  }

  /** @param {number} points */
  static formatPoints(points) {
    return points === 1 ? "1 point" : `${points} points`;
  }

  /** @param {number} seconds */
  static formatDuration(seconds) {
    const [minutes, remainder] = [Math.floor(seconds / 60), seconds % 60];
    const pad = (/** @type {number} */ value) => String(value).padStart(2, "0");
    return `${Math.floor(minutes / 60)}:${pad(minutes % 60)}:${pad(remainder)}`;
  }

  /** @param {unknown} error */
  showError(error) {
    this.errorBanner.textContent = /** @type {Error} */ (error).message;
  }

  /** @param {Promise<SittingView>} request */
  async showWhenLoaded(request) {
    try {
      const sitting = await request;
      const hadFocus = this.root.contains(document.activeElement);
      this.errorBanner.textContent = "";
      this.answerBoxes.clear();
      if (sitting.review) this.showReview(sitting, sitting.review);
      else this.showSitting(sitting);
      // In a review the first button starts another sitting, which a second Enter must not do.
      const firstButton = this.root.querySelector(sitting.review ? "nav button" : "button");
      if (hadFocus && firstButton instanceof HTMLElement) firstButton.focus();
    } catch (error) {
      this.showError(error);
    }
  }

  /** @param {SittingView} sitting */
  showSitting(sitting) {
    const { create, createButton, createContent, formatDuration } = ExamPlayer;
    const { paper } = sitting;
    const clock = create("span", { className: "exam-clock", role: "timer" });
    const saveStatus = create("span", { className: "exam-save-status" });
    const autosaver = new ExamAutosaver(this.host, sitting, {
      onTick: () => {
        const remaining = paper.durationMinutes * 60 - Math.floor(autosaver.elapsedSeconds);
        const suffix = remaining < 0 ? "over time" : "left";
        clock.textContent = `${formatDuration(Math.abs(remaining))} ${suffix}`;
        clock.classList.toggle("exam-overtime", remaining < 0);
      },
      onSaved: (state) => {
        this.errorBanner.textContent = "";
        saveStatus.textContent = Object.keys(autosaver.unsavedAnswers).length ? "Saving…" : "Saved";
        if (state.isOnlyInMemory) saveStatus.textContent = "Not saved";
        // Another tab may have edited or submitted the same sitting.
        for (const [label, box] of this.answerBoxes) {
          const text = autosaver.unsavedAnswers[label] ?? state.answers[label];
          if (box.value !== text) box.value = text;
        }
        if (state.isSubmitted && autosaver.isRunning) {
          autosaver.stop();
          this.showWhenLoaded(this.host.load(sitting.id));
        }
      },
      onError: (error) => {
        saveStatus.textContent = "Not saved";
        this.showError(error);
      },
    });
    this.autosaver = autosaver;

    const pages = this.createPages(paper, [], (part) =>
      this.createAnswerField(sitting, part, (text) => {
        saveStatus.textContent = "Saving…";
        autosaver.edit(part.label, text);
      }),
    );
    const cover = create(
      "div",
      {},
      create(
        "p",
        {},
        `You have ${paper.durationMinutes} minutes. Use a calculator or a spreadsheet, and type ` +
          "your answers in the boxes. Every edit is saved. Pausing stops the clock and hides the " +
          "paper. Nothing is marked until you submit.",
      ),
      createContent(paper.omittedSubjectsHtml),
    );
    const confirmation = create("div", { className: "exam-confirmation", role: "status" });
    const setRunning = (/** @type {boolean} */ isRunning) => {
      cover.hidden = isRunning;
      pages.hidden = submitButton.hidden = !isRunning;
      const hasStarted = autosaver.elapsedSeconds > 0;
      clockButton.textContent = isRunning ? "Pause" : hasStarted ? "Resume" : "Start";
      clockButton.classList.toggle("exam-primary", !isRunning);
      confirmation.replaceChildren();
      autosaver.listener.onTick();
    };
    const clockButton = createButton("", () => {
      if (autosaver.isRunning) autosaver.stop();
      else autosaver.start();
      setRunning(autosaver.isRunning);
    });
    const submit = async () => {
      const isSaved = await autosaver.stop();
      setRunning(false);
      clockButton.focus();
      if (isSaved) await this.showWhenLoaded(this.host.submit(sitting.id));
    };
    const submitButton = createButton("Submit", () => {
      const blankLabels = [...this.answerBoxes].filter(([, box]) => !box.value.trim());
      const blankList = blankLabels.map(([label]) => label).join(", ");
      const cancelButton = createButton("Keep working", () => {
        confirmation.replaceChildren();
        submitButton.focus();
      });
      confirmation.replaceChildren(
        create("p", {}, blankList && `Still blank: ${blankList}. `, "Submitting is final."),
        createButton("Submit my answers", submit, "exam-primary"),
        cancelButton,
      );
      cancelButton.focus();
    });
    const toolbar = create("div", { className: "exam-toolbar" }, clock, saveStatus);
    toolbar.append(clockButton, submitButton);
    this.root.replaceChildren(toolbar, this.errorBanner, confirmation, cover, pages);
    setRunning(false);
  }

  /** @param {SittingView} sitting @param {PartView} part @param {(text: string) => void} onEdit */
  createAnswerField(sitting, part, onEdit) {
    const { create } = ExamPlayer;
    const box = part.isWritten
      ? create("textarea", { rows: Math.min(3 + 2 * part.points, 16) })
      : create("input", { type: "text", autocomplete: "off" });
    box.maxLength = ExamPlayer.MAX_ANSWER_LENGTH;
    box.value = sitting.answers[part.label];
    box.oninput = () => onEdit(box.value);
    // Another tab may have newer text for this box.
    box.onfocus = () => this.autosaver?.save();
    this.answerBoxes.set(part.label, box);
    const notice = create("p", { className: "exam-error", role: "status" });
    if (!part.isWritten) {
      box.onchange = async () => {
        const request = this.host.validate(sitting.id, part.label, box.value);
        notice.textContent = await request.catch(() => "");
      };
    }
    return create("div", {}, create("label", {}, `Your answer to ${part.label}`, box), notice);
  }

  /** @param {SittingView} sitting @param {Review} review */
  showReview(sitting, review) {
    const { create, createButton, createContent } = ExamPlayer;
    this.autosaver = null;
    const result = create("div", {});
    const total = create("span", { className: "exam-clock", role: "status" });
    const showResult = (/** @type {string} */ html) => {
      result.replaceChildren(createContent(html));
      total.textContent = result.querySelector(".exam-total")?.textContent ?? "";
    };
    showResult(review.resultHtml);
    const pages = this.createPages(sitting.paper, [["Result", create("div", {}, result)]], (part) => {
      const { guide, verdictHtml } = review.parts[part.label];
      const answer = sitting.answers[part.label];
      return create(
        "div",
        {},
        create("p", {}, create("strong", {}, "Your answer")),
        create("p", { className: "exam-answer" }, answer.trim() ? answer : "(blank)"),
        createContent(verdictHtml ?? ""),
        part.isWritten ? this.createRubric(sitting, part, review.parts[part.label], showResult) : "",
        createContent(guide.solutionHtml),
      );
    });
    const again = () => this.showWhenLoaded(this.host.startAnother(sitting.id));
    const toolbar = create("div", { className: "exam-toolbar" }, total);
    toolbar.append(createButton("Sit again with new numbers", again));
    this.root.replaceChildren(toolbar, this.errorBanner, pages);
  }

  /**
   * @param {SittingView} sitting
   * @param {PartView} part
   * @param {PartReview} review
   * @param {(resultHtml: string) => void} onMarked
   */
  createRubric(sitting, part, { guide, verdictHtml, earnedLines }, onMarked) {
    const { create, createButton, createContent, formatPoints } = ExamPlayer;
    const legend = create("legend", {}, `Tick what your answer to ${part.label} does`);
    const fieldset = create("fieldset", { disabled: verdictHtml !== null }, legend);
    const status = create("span", { role: "status" });
    const checkboxes = guide.rubric.map((line, index) => {
      const checked = earnedLines?.includes(index + 1) ?? false;
      const checkbox = create("input", { type: "checkbox", checked, onchange: () => mark() });
      const points = create("span", { className: "exam-points" }, formatPoints(line.points));
      fieldset.append(create("label", {}, checkbox, createContent(line.html), points));
      return checkbox;
    });
    const showPoints = (/** @type {number[] | null} */ lines) => {
      const points = lines?.reduce((sum, line) => sum + guide.rubric[line - 1].points, 0);
      status.textContent = lines ? `${points} of ${formatPoints(part.points)}` : "Not marked yet";
    };
    const mark = async () => {
      const lines = checkboxes.flatMap((box, index) => (box.checked ? [index + 1] : []));
      try {
        onMarked(await this.host.mark(sitting.id, part.label, lines));
        this.errorBanner.textContent = "";
        showPoints(lines);
      } catch (error) {
        status.textContent = "Not saved";
        this.showError(error);
      }
    };
    const markNone = () => {
      for (const checkbox of checkboxes) checkbox.checked = false;
      return mark();
    };
    showPoints(earnedLines);
    fieldset.append(create("div", {}, createButton("None of these", markNone), status));
    return fieldset;
  }

  /**
   * Return a page for the business problem and for each task, of which one is visible.
   * @param {PaperView} paper
   * @param {[string, HTMLElement][]} leadingPages Each with the label of its button.
   * @param {(part: PartView) => HTMLElement} createPartBody
   */
  createPages(paper, leadingPages, createPartBody) {
    const { create, createButton, createContent, formatPoints } = ExamPlayer;
    const pages = [...leadingPages];
    pages.push(["Business problem", create("div", {}, createContent(paper.introductionHtml))]);
    for (const [index, task] of paper.tasks.entries()) {
      const points = formatPoints(task.parts.reduce((sum, part) => sum + part.points, 0));
      const page = create("div", {}, create("h2", {}, `Task ${index + 1}: ${task.title} (${points})`));
      for (const part of task.parts) {
        const heading = create("h3", {}, `${part.label} (${formatPoints(part.points)})`);
        if (task.parts.length > 1) page.append(heading);
        page.append(createContent(part.promptHtml), createPartBody(part));
      }
      pages.push([`Task ${index + 1}`, page]);
    }
    const selectPage = (/** @type {number} */ selectedIndex) => {
      for (const [index, [, page]] of pages.entries()) {
        page.hidden = index !== selectedIndex;
        tabs[index].ariaCurrent = index === selectedIndex ? "page" : null;
      }
    };
    const tabs = pages.map(([label], index) => createButton(label, () => selectPage(index)));
    const navigation = create("nav", { ariaLabel: "Pages of the paper" }, ...tabs);
    for (const [index, [label]] of pages.slice(1).entries()) {
      const showNext = () => {
        selectPage(index + 1);
        tabs[index + 1].focus({ preventScroll: true });
        this.root.scrollIntoView();
      };
      pages[index][1].append(createButton(`Next: ${label}`, showNext));
    }
    selectPage(0);
    return create("div", {}, navigation, ...pages.map(([, page]) => page));
  }
}
