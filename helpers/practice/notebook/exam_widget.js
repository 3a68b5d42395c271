// Connects player.js, which is prepended to this module, to the kernel. Edits are also kept in the
// browser until the kernel confirms them, so that words typed after it has died are not lost.

/**
 * @typedef {object} WidgetModel
 * @property {(content: object) => void} send
 * @property {(event: string, listener: (reply: KernelReply) => void) => void} on
 * @property {(event: string, listener: (reply: KernelReply) => void) => void} off
 * @typedef {{requestId: string, result?: unknown, error?: string}} KernelReply
 * @typedef {{answers: Answers, elapsedSeconds: number}} Draft
 */

const SAVE_TIMEOUT_SECONDS = 5;
// Drawing a paper fits its models, and the first fit after installing compiles the solver.
const LOAD_TIMEOUT_SECONDS = 300;
const DRAFT_KEPT_MESSAGE = "Python isn't responding. What you type is kept in this browser.";
const DRAFT_LOST_MESSAGE = "Python isn't responding. Copy your latest words to somewhere safe.";
const RECOVERY_MESSAGE = "To carry on, choose Run > Run All Cells, and then Resume.";

/** @implements {ExamHost} */
class KernelHost {
  /** @param {WidgetModel} model */
  constructor(model) {
    this.model = model;
    this.canStoreDraft = true;
    /** @type {Map<string, (reply: KernelReply) => void>} */
    this.replyHandlers = new Map();
    this.onReply = (/** @type {KernelReply} */ reply) => this.replyHandlers.get(reply.requestId)?.(reply);
    model.on("msg:custom", this.onReply);
  }

  /**
   * @param {string} action
   * @param {object} parameters
   * @returns {Promise<any>}
   */
  request(action, parameters, timeoutSeconds = LOAD_TIMEOUT_SECONDS) {
    const requestId = crypto.getRandomValues(new Uint32Array(2)).join("-");
    return new Promise((resolve, reject) => {
      const timeout = () => {
        const message = this.canStoreDraft ? DRAFT_KEPT_MESSAGE : DRAFT_LOST_MESSAGE;
        reject(new Error(`${message} ${RECOVERY_MESSAGE}`));
      };
      window.setTimeout(timeout, timeoutSeconds * 1000);
      this.replyHandlers.set(requestId, (reply) => {
        if (reply.error === undefined) resolve(reply.result);
        else reject(new Error(reply.error));
      });
      try {
        this.model.send({ requestId, action, ...parameters });
      } catch {
        timeout(); // The connection to the kernel is closed.
      }
    }).finally(() => this.replyHandlers.delete(requestId));
  }

  /** @param {string} id @returns {Draft} */
  readDraft(id) {
    try {
      const stored = localStorage.getItem(`shrinklab-draft-${id}`);
      if (stored) return JSON.parse(stored);
    } catch {
      // The draft is only a backup, so refused storage must not stop the exam.
    }
    return { answers: {}, elapsedSeconds: 0 };
  }

  /** @param {string} id @param {Draft} draft */
  writeDraft(id, draft) {
    try {
      localStorage.setItem(`shrinklab-draft-${id}`, JSON.stringify(draft));
      this.canStoreDraft = true;
    } catch {
      this.canStoreDraft = false;
    }
  }

  /** @param {string | null} id */
  async load(id) {
    /** @type {SittingView} */
    const sitting = await this.request("load", { id });
    const draft = this.readDraft(sitting.id);
    if (sitting.isSubmitted || !draft.elapsedSeconds) return sitting;
    return { ...sitting, ...(await this.save(sitting.id, draft.answers, draft.elapsedSeconds)) };
  }

  /** @param {string} id @param {Answers} answers @param {number} elapsedSeconds */
  async save(id, answers, elapsedSeconds) {
    const request = this.request("save", { id, answers, elapsedSeconds }, SAVE_TIMEOUT_SECONDS);
    this.writeDraft(id, { answers: { ...this.readDraft(id).answers, ...answers }, elapsedSeconds });
    /** @type {SittingState} */
    const state = await request;
    const draft = this.readDraft(id);
    for (const [label, text] of Object.entries(answers)) {
      if (draft.answers[label] === text) delete draft.answers[label];
    }
    this.writeDraft(id, draft);
    return state;
  }

  /** @param {string} id @param {string} label @param {string} text */
  validate(id, label, text) {
    return this.request("validate", { id, label, text }, SAVE_TIMEOUT_SECONDS);
  }

  /** @param {string} id */
  submit(id) {
    return this.request("submit", { id });
  }

  /** @param {string} id @param {string} label @param {number[]} lines */
  mark(id, label, lines) {
    return this.request("mark", { id, label, lines }, SAVE_TIMEOUT_SECONDS);
  }

  /** @param {string} id */
  startAnother(id) {
    return this.request("start_another", { id });
  }
}

/** JupyterLab doesn't resolve a relative link inside a widget. @param {MouseEvent} event */
function openLessonLink(event) {
  const link = /** @type {Element} */ (event.target).closest("a[href^='../notebooks/']");
  if (!link) return;
  const config = JSON.parse(document.getElementById("jupyter-config-data")?.textContent ?? "{}");
  const path = link.getAttribute("href")?.replace("../", "");
  event.preventDefault();
  window.open(`${config.baseUrl ?? "/"}lab/tree/${path}`, "_blank");
}

export default {
  /** @param {{model: WidgetModel, el: HTMLElement}} context */
  render({ model, el }) {
    const root = el.appendChild(document.createElement("div"));
    root.className = "jp-RenderedHTMLCommon";
    // Otherwise Shift+Enter in an answer would rerun the cell.
    root.dataset.lmSuppressShortcuts = "true";
    root.addEventListener("keydown", (event) => {
      if ((event.ctrlKey || event.metaKey) && event.key === "s") event.preventDefault();
      event.stopPropagation();
    });
    root.addEventListener("click", openLessonLink);
    const host = new KernelHost(model);
    const player = new ExamPlayer(root, host);
    return () => {
      player.dispose();
      model.off("msg:custom", host.onReply);
    };
  },
};
