// The progress file that `h.export_progress` writes and `h.import_progress` reads.
// It mirrors `ProgressLineV2`, `SittingV1` and `merge_sittings` in helpers/practice.
"use strict";

/**
 * @typedef {object} LogEntry
 * @property {2} format
 * @property {string} time
 * @property {"drawn" | "check" | "solution" | "self_mark"} event
 * @property {"notebook" | "drill" | "website" | "unknown"} source
 * @property {string} learner
 * @property {string | null} assignment
 * @property {string} exercise
 * @property {number} version
 * @property {number} attempt
 * @property {string | null} problem The variant's digest.
 * @property {string} [cell] On the website, "drill" or "exercises".
 * @property {string} [answer] A check's recorded answer, encoded as JSON.
 * @property {"correct" | "wrong" | "written" | "recorded"} [status]
 * @property {string | null} [mistake]
 * @property {number[]} [earned_lines] A self-mark's rubric indexes, from 0.
 * @property {number} [points]
 * @property {number} [max_points]
 *
 * @typedef {object} SittingPart
 * @property {number} version
 * @property {string} answer
 * @property {string} edited_at
 * @property {number | null} points Null until the part is graded or self-marked.
 * @property {string | null} mistake
 * @property {number[]} earned_lines
 *
 * @typedef {object} Sitting
 * @property {string} id
 * @property {string} exam
 * @property {string} learner
 * @property {number} attempt
 * @property {string} started_at
 * @property {string | null} submitted_at
 * @property {number} elapsed_seconds
 * @property {Record<string, SittingPart>} parts By exercise id.
 *
 * @typedef {{entries: LogEntry[], sittings: Sitting[]}} Progress
 * @typedef {[isValid: (value: any) => boolean, requirement: string, defaultValue?: unknown]} FieldRule
 */

const ProgressFormat = (() => {
  const [FORMAT_NAME, FORMAT_VERSION] = ["shrinklab-progress", 1];
  const MAX_FILE_BYTES = 100_000_000;
  const MAX_ANSWER_LENGTH = 20_000;
  const MAX_ATTEMPT = 1_000_000_000;
  const MAX_ELAPSED_SECONDS = 100 * 24 * 3600;
  const TIME_PATTERN =
    /^((?!0000)\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:\.(\d+))?(Z|[-+](?:[01]\d|2[0-3]):[0-5]\d)$/;

  /**
   * Return the microseconds since 1970, or NaN if `time` is invalid.
   * @param {string} time
   */
  function parseTime(time) {
    const [, dateAndTime, fraction = "", offset] = TIME_PATTERN.exec(time) ?? [];
    // Date accepts February 30 and 24:00, which Python rejects.
    if (!dateAndTime || !new Date(`${dateAndTime}Z`).toJSON()?.startsWith(dateAndTime)) return NaN;
    return Date.parse(dateAndTime + offset) * 1000 + Number(fraction.padEnd(6, "0").slice(0, 6));
  }

  /** @param {unknown} value */
  const isText = (value) => typeof value === "string" && value.isWellFormed();
  /** @param {unknown} value */
  const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
  /** @param {number} value */
  const isIndex = (value) => Number.isSafeInteger(value) && value >= 0;
  /** @param {string} text */
  function isJson(text) {
    try {
      // Python's json module also writes NaN and Infinity.
      return JSON.stringify(JSON.parse(text.replace(/NaN|Infinity/g, "0")), checkWellFormed) !== "";
    } catch {
      return false;
    }
  }
  /** @param {string} key @param {unknown} value */
  function checkWellFormed(key, value) {
    if (!isText(key) || (typeof value === "string" && !isText(value))) throw new SyntaxError();
    return value;
  }

  /** @type {(...choices: unknown[]) => FieldRule} */
  const requireOneOf = (...choices) => [(value) => choices.includes(value), choices.join(" or ")];
  /** @type {(rule: FieldRule) => FieldRule} */
  const allowNull = ([isValid, requirement]) => [
    (value) => value === null || isValid(value),
    requirement,
  ];
  /** @type {(rule: FieldRule, defaultValue: unknown) => FieldRule} */
  const addDefault = ([isValid, requirement], defaultValue) => [isValid, requirement, defaultValue];
  /** @type {(rule: FieldRule) => FieldRule} */
  const makeOptional = (rule) => addDefault(allowNull(rule), null);

  /** @satisfies {Record<string, FieldRule>} */
  const RULES = {
    text: [isText, "text"],
    list: [Array.isArray, "a list"],
    time: [(value) => isText(value) && !Number.isNaN(parseTime(value)), "a time with its zone"],
    version: [(value) => isIndex(value) && value > 0, "a positive integer"],
    attempt: [(value) => isIndex(value) && value <= MAX_ATTEMPT, `an integer from 0 to ${MAX_ATTEMPT}`],
    points: [(value) => Number.isFinite(value) && value >= 0, "a number of at least 0"],
    indexes: [(value) => Array.isArray(value) && value.every(isIndex), "a list of indexes", []],
  };
  /** @type {Record<string, FieldRule>} */
  const ENTRY_RULES = {
    format: requireOneOf(2),
    time: RULES.time,
    event: requireOneOf("drawn", "check", "solution", "self_mark"),
    source: requireOneOf("notebook", "drill", "website", "unknown"),
    learner: RULES.text,
    assignment: allowNull(RULES.text),
    exercise: RULES.text,
    version: RULES.version,
    attempt: RULES.attempt,
    problem: allowNull(RULES.text),
    cell: makeOptional(RULES.text),
    answer: makeOptional([(value) => isText(value) && isJson(value), "text that holds JSON"]),
    status: makeOptional(requireOneOf("correct", "wrong", "written", "recorded")),
    mistake: makeOptional(RULES.text),
    earned_lines: RULES.indexes,
    points: addDefault(RULES.points, 0),
    max_points: addDefault(RULES.points, 0),
  };
  /** @type {Record<string, FieldRule>} */
  const PART_RULES = {
    version: RULES.version,
    answer: [
      (value) => isText(value) && [...value].length <= MAX_ANSWER_LENGTH,
      `text of at most ${MAX_ANSWER_LENGTH} characters`,
      "",
    ],
    edited_at: RULES.time,
    points: makeOptional(RULES.points),
    mistake: makeOptional(RULES.text),
    earned_lines: RULES.indexes,
  };
  /** @type {Record<string, FieldRule>} */
  const SITTING_RULES = {
    id: [(value) => isText(value) && /^[0-9a-f]{32}$/.test(value), "32 hexadecimal digits"],
    exam: RULES.text,
    learner: RULES.text,
    attempt: RULES.attempt,
    started_at: RULES.time,
    submitted_at: makeOptional(RULES.time),
    elapsed_seconds: [
      (value) => Number.isFinite(value) && value >= 0 && value <= MAX_ELAPSED_SECONDS,
      `a number from 0 to ${MAX_ELAPSED_SECONDS}`,
      0,
    ],
    parts: [
      (value) => isObject(value) && Object.keys(value).length > 0 && Object.keys(value).every(isText),
      "an object with at least one part",
    ],
  };

  /** @param {string} reason */
  const createDamageError = (reason) => new Error(`The file is damaged: ${reason}.`);

  /**
   * Return the fields that `rules` name, with their defaults. `prefix` locates them in an error.
   * @type {(value: any, rules: Record<string, FieldRule>, prefix: string) => any}
   */
  function validateFields(value, rules, prefix) {
    if (!isObject(value)) throw createDamageError(`${prefix.slice(0, -1)} must be an object`);
    const fields = Object.entries(rules).map(([name, [isValid, requirement, defaultValue]]) => {
      const field = Object.hasOwn(value, name) ? value[name] : defaultValue;
      if (field === undefined) throw createDamageError(`${prefix}${name} is missing`);
      if (!isValid(field)) throw createDamageError(`${prefix}${name} must be ${requirement}`);
      return [name, field];
    });
    return Object.fromEntries(fields);
  }

  /**
   * Return the entry with only the fields of its event, as `LogEntry.to_line` writes them.
   * @type {(value: unknown, path: string) => LogEntry}
   */
  function validateEntry(value, path) {
    const fields = validateFields(value, ENTRY_RULES, `${path}.`);
    const { cell, answer, status, mistake, earned_lines, points, max_points, ...entry } = fields;
    if (entry.event === "check" && (answer === null || status === null)) {
      throw createDamageError(`${path} is a check with no answer or no status`);
    }
    if (points > max_points) throw createDamageError(`${path}.points exceeds max_points`);
    if (cell !== null) entry.cell = cell;
    if (entry.event === "check") return { ...entry, answer, status, mistake };
    return entry.event === "self_mark" ? { ...entry, earned_lines, points, max_points } : entry;
  }

  /** @type {(value: unknown, path: string) => Sitting} */
  function validateSitting(value, path) {
    const sitting = validateFields(value, SITTING_RULES, `${path}.`);
    const parts = Object.entries(sitting.parts).map(([exerciseId, part]) => [
      exerciseId,
      validateFields(part, PART_RULES, `${path}.parts.${exerciseId.slice(0, 40)}.`),
    ]);
    return { ...sitting, parts: Object.fromEntries(parts) };
  }

  /**
   * Resolve to the content of `file`, or reject with the cause.
   * @type {(file: Blob) => Promise<Progress>}
   */
  async function readFile(file) {
    if (file.size > MAX_FILE_BYTES) throw new Error("The file is larger than 100 MB.");
    const bytes = new Uint8Array(await file.arrayBuffer());
    let content;
    try {
      // Notepad and PowerShell can save UTF-16.
      const encoding = { 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]] ?? "utf-8";
      content = JSON.parse(new TextDecoder(encoding, { fatal: true }).decode(bytes));
    } catch {
      throw new Error("The file is not complete JSON text, so it is damaged or of another kind.");
    }
    if (content?.format !== FORMAT_NAME) throw new Error("The file is not a Shrinklab progress file.");
    const { version } = validateFields(content, { version: RULES.version }, "");
    if (version > FORMAT_VERSION) {
      throw new Error(`The file has format version ${version}, from a newer Shrinklab.`);
    }
    /** @type {{entries: unknown[], sittings: unknown[]}} */
    const { entries, sittings } = validateFields(
      content,
      { entries: RULES.list, sittings: RULES.list },
      "",
    );
    return {
      entries: entries.map((entry, index) => validateEntry(entry, `entries.${index}`)),
      sittings: sittings.map((sitting, index) => validateSitting(sitting, `sittings.${index}`)),
    };
  }

  /** @param {Progress} progress */
  function formatFile(progress) {
    return `${JSON.stringify({ format: FORMAT_NAME, version: FORMAT_VERSION, ...progress }, null, 1)}\n`;
  }

  /**
   * Return what Python's `json.dumps` does, because two checks are compared by this text.
   * @type {(answer: number | string | (number | string)[]) => string}
   */
  function encodeAnswer(answer) {
    if (Array.isArray(answer)) return `[${answer.map(encodeAnswer).join(", ")}]`;
    if (typeof answer === "string") {
      return JSON.stringify(answer.toWellFormed()).replace(
        /[^ -~]/g,
        (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
      );
    }
    const magnitude = Math.abs(answer);
    if (magnitude >= 1e16 || (magnitude > 0 && magnitude < 1e-4)) {
      return answer.toExponential().replace(/(?<=e[-+])\d$/, "0$&");
    }
    return Number.isInteger(answer) ? answer.toFixed(1) : String(answer);
  }

  /**
   * Each part's latest edit wins, among the submitted copies if any.
   * @param {Sitting[]} allCopies
   */
  function mergeSittings(allCopies) {
    const submittedCopies = allCopies.filter((copy) => copy.submitted_at !== null);
    const copies = submittedCopies.length ? submittedCopies : allCopies;
    /** @type {Map<string, SittingPart>} */
    const parts = new Map();
    for (const [exerciseId, part] of copies.flatMap((copy) => Object.entries(copy.parts))) {
      const known = parts.get(exerciseId);
      if (!known || parseTime(part.edited_at) > parseTime(known.edited_at)) parts.set(exerciseId, part);
    }
    const [longest] = copies.toSorted((a, b) => b.elapsed_seconds - a.elapsed_seconds);
    return { ...longest, parts: Object.fromEntries(parts) };
  }

  return {
    MAX_ANSWER_LENGTH,
    MAX_ELAPSED_SECONDS,
    parseTime,
    validateEntry,
    validateSitting,
    readFile,
    formatFile,
    encodeAnswer,
    mergeSittings,
  };
})();
