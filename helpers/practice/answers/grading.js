// Grades typed text against the data of `AnswerKey.export`. It mirrors reading.py, rules.py and
// the `parse` and `diagnose` methods, and tests/practice/answers/test_grading_script.py compares them.
"use strict";

/**
 * @typedef {number | [number, number]} Interval A value, or inclusive bounds.
 * @typedef {"correct" | "wrong" | "blank" | "unreadable"} GradeStatus
 * @typedef {object} NumberKey
 * @property {"number"} type
 * @property {string[]} names Empty if the answer is one number.
 * @property {boolean[]} percent Whether each number is asked for as a percentage.
 * @property {string[]} notes What a wrong answer is told about each number that is right.
 * @property {[Interval[][], GradeStatus, string, string | null][]} rules The first is the correct one.
 * @typedef {object} OptionsKey
 * @property {"choice" | "select"} type
 * @property {string[]} options The texts of the options a, b, c and so on.
 * @property {string} instruction
 * @property {[[string, string], GradeStatus, string, string | null][]} rules
 * @typedef {object} Grade
 * @property {GradeStatus} status
 * @property {string} feedback Plain text, which may quote the input.
 * @property {string | null} mistake
 * @property {number | number[] | string | string[] | {unreadable: string} | null} answer
 */

/** @type {(key: NumberKey | OptionsKey, text: string) => Grade} */
var gradeAnswer = (() => {
  const MAX_CHARACTERS = 300;
  const MAX_QUOTED_CHARACTERS = 30;
  const MIN_ABBREVIATION_LENGTH = 3;
  const RECORDED_DIGITS = 10;
  const BLANK_FEEDBACK = "Put your answer in place of the three dots, and check again.";
  const DECIMAL_POINT_HINT = "Use a point for decimals and no comma in thousands, as in 1234.5.";
  const MAGNITUDE = String.raw`(?:[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?|\d+(?:\.\d*)?|\.\d+)`;
  const NUMBER_PATTERN = new RegExp(
    String.raw`^([-+]?\$?|\$[-+])(${MAGNITUDE}(?:[eE][-+]?\d+)?)(?:/(${MAGNITUDE}))?(%?)$`,
  );
  const SEPARATOR_PATTERN = / ?(?:[,;] and |, |;| and ) ?| ,| /;
  const VALUE_AND_LABEL_PATTERN = /^([^ ;]+?)(?:,(?!\d)| ?[,;] |;| )(?:and )?(.+)$/s;
  const LETTER_SEPARATOR_PATTERN = /\band\b|[ ,;.()[\]'"]/g;

  class UnreadableAnswerError extends Error {}

  /** @param {string} text */
  function normalizeWhitespace(text) {
    return text.replace(/[ \t\r\n\u00a0\u2009\u202f]+/g, " ").replace(/^ | $/g, "");
  }

  /** @param {string} rawText */
  function normalizeText(rawText) {
    const text = normalizeWhitespace(rawText);
    if ([...text].length > MAX_CHARACTERS) {
      throw new UnreadableAnswerError(
        `That is over ${MAX_CHARACTERS} characters. Give only numbers.`,
      );
    }
    return text
      .replace(/[−–]/g, "-")
      .replace(/ (?=[/%])/g, "")
      .replace(/([-+$/]) (?=[\d.$])/g, "$1");
  }

  /** @param {string} text */
  function quote(text) {
    return `“${[...text].slice(0, MAX_QUOTED_CHARACTERS).join("")}”`;
  }

  /** @param {string} rawText @param {boolean} [isPercentage] */
  function readNumber(rawText, isPercentage = false) {
    const text = normalizeText(rawText);
    const match = NUMBER_PATTERN.exec(text);
    if (!match) {
      throw new UnreadableAnswerError(
        /\d,\d/.test(text)
          ? `I can't read ${quote(text)} as a number. ${DECIMAL_POINT_HINT}`
          : `I expected a plain number, with no unit, but found ${quote(text)}.`,
      );
    }
    const [, prefix, numerator, denominator = "1", percentSign] = match;
    const divisor = Number(denominator.replaceAll(",", ""));
    if (divisor === 0) throw new UnreadableAnswerError(`${quote(text)} divides by zero.`);
    let number = Number(numerator.replaceAll(",", "")) / divisor;
    if (percentSign && !isPercentage) number /= 100;
    if (!Number.isFinite(number)) throw new UnreadableAnswerError(`${quote(text)} is too large.`);
    return prefix.includes("-") ? -number : number;
  }

  /** @param {string} rawText @param {string[]} names @returns {string[]} */
  function splitNumbers(rawText, names) {
    const text = normalizeText(rawText).replace(/^[([] ?| ?[)\]]?\.?$/g, "");
    if (/[=:]/.test(text)) return splitLabeledNumbers(text, names);
    const chunks = text.replace(/,$/, "").split(SEPARATOR_PATTERN).filter(Boolean);
    const count = names.length || 1;
    if (chunks.length === count) return chunks;
    const pieces = chunks.map((chunk) => chunk.split(","));
    const readings = [...groupPieces(pieces, count)];
    if (readings.length > 1) {
      throw new UnreadableAnswerError(
        "I can't tell which commas separate the numbers and which mark thousands. " +
          "Put a space after each comma between two numbers.",
      );
    }
    if (readings.length) return readings[0];
    for (const piece of pieces.flat()) readNumber(piece);
    const foundCount = chunks.flatMap((chunk) =>
      NUMBER_PATTERN.test(chunk) ? [chunk] : chunk.split(","),
    ).length;
    const required = names.length ? `(${names.join(", ")})` : "one number";
    const noun = foundCount === 1 ? "value" : "values";
    throw new UnreadableAnswerError(`I expected ${required}, but found ${foundCount} ${noun}.`);
  }

  /** @param {string[][]} chunks @param {number} count @returns {Generator<string[]>} */
  function* groupPieces(chunks, count) {
    if (!chunks.length || count === 0) {
      if (!chunks.length && count === 0) yield [];
      return;
    }
    const [pieces, ...laterChunks] = chunks;
    for (let end = 1; end <= pieces.length; end++) {
      const number = pieces.slice(0, end).join(",");
      if (NUMBER_PATTERN.test(number)) {
        const remaining = end < pieces.length ? [pieces.slice(end), ...laterChunks] : laterChunks;
        for (const numbers of groupPieces(remaining, count - 1)) yield [number, ...numbers];
      }
    }
  }

  /** @param {string} text @param {string[]} names */
  function splitLabeledNumbers(text, names) {
    const segments = text.split(/ ?[=:] ?/);
    const lastValue = segments[segments.length - 1];
    const error = new UnreadableAnswerError(
      names.length
        ? `Name every number, as in ${names[0]} = 1, or name none.`
        : "I expected one number. Give the result without the working.",
    );
    /** @type {[string, string][]} */
    const pairs = [];
    let label = segments[0];
    for (const segment of segments.slice(1, -1)) {
      const match = VALUE_AND_LABEL_PATTERN.exec(segment);
      if (!match) throw error;
      pairs.push([label, match[1]]);
      label = match[2];
    }
    pairs.push([label, lastValue]);
    if (!pairs.every((pair) => /[a-z]/.test(normalizeLabel(pair[0])))) throw error;
    if (!names.length) {
      if (pairs.length > 1) throw error;
      return [NUMBER_PATTERN.test(lastValue) ? lastValue : text];
    }
    if (/[ ;][-+$]*\.?\d/.test(lastValue)) throw error;
    return orderByName(pairs, names);
  }

  /** @param {string} label */
  function normalizeLabel(label) {
    const spelledOut = label.toLowerCase().replaceAll("α", "alpha").replaceAll("λ", "lambda");
    return spelledOut.replace(/[^a-z0-9]/g, "");
  }

  /** @param {string} label @param {string[]} names */
  function findName(label, names) {
    const query = normalizeLabel(label);
    let matches = names.filter((name) => normalizeLabel(name) === query);
    if (!matches.length && query.length >= MIN_ABBREVIATION_LENGTH) {
      matches = names.filter(
        (name) => normalizeLabel(name).startsWith(query) || normalizeLabel(name).endsWith(query),
      );
    }
    if (matches.length !== 1) {
      throw new UnreadableAnswerError(
        `I can't tell which number ${quote(label)} names. The names are (${names.join(", ")}).`,
      );
    }
    return matches[0];
  }

  /** @param {[string, string][]} pairs @param {string[]} names */
  function orderByName(pairs, names) {
    /** @type {Map<string, string>} */
    const valueByName = new Map();
    for (const [label, value] of pairs) {
      const name = findName(label, names);
      if (valueByName.has(name)) throw new UnreadableAnswerError(`You gave ${quote(name)} twice.`);
      valueByName.set(name, value);
    }
    return names.map((name) => {
      const value = valueByName.get(name);
      if (value === undefined) {
        throw new UnreadableAnswerError(`I found no number for ${quote(name)}.`);
      }
      return value;
    });
  }

  /** @param {number} number @param {Interval[]} intervals */
  function isInIntervals(number, intervals) {
    return intervals.some((interval) =>
      Array.isArray(interval) ? interval[0] <= number && number <= interval[1] : number === interval,
    );
  }

  /**
   * @template Condition
   * @param {[Condition, GradeStatus, string, string | null][]} rules
   * @param {(condition: Condition) => boolean} isMatch
   */
  function applyRules(rules, isMatch) {
    const rule = rules.find(([condition]) => isMatch(condition));
    if (!rule) throw new Error("No rule of the exported key matches the answer.");
    return { status: rule[1], feedback: rule[2], mistake: rule[3] };
  }

  /** @param {NumberKey} key @param {string} text @returns {Grade} */
  function gradeNumbers(key, text) {
    const numbers = splitNumbers(text, key.names).map((item, index) =>
      Number(readNumber(item, key.percent[index]).toPrecision(RECORDED_DIGITS)),
    );
    const verdict = applyRules(key.rules, (condition) =>
      condition.every((intervals, index) => isInIntervals(numbers[index], intervals)),
    );
    if (verdict.status === "wrong") {
      const accepted = key.rules[0][0];
      const notes = key.notes.filter((_, index) => isInIntervals(numbers[index], accepted[index]));
      verdict.feedback = [verdict.feedback, ...notes].join(" ");
    }
    return { ...verdict, answer: key.names.length ? numbers : numbers[0] };
  }

  /** @param {OptionsKey} key @param {string} rawText */
  function readLetters(key, rawText) {
    const allLetters = [..."abcdefghijklmnopqrstuvwxyz"].slice(0, key.options.length);
    const text = normalizeWhitespace(rawText).toLowerCase();
    const index = key.options.findLastIndex(
      (option) => normalizeWhitespace(option).toLowerCase() === text,
    );
    if ([...text].length > 1 && index >= 0) return [allLetters[index]];
    const letters = [...new Set(text.replace(LETTER_SEPARATOR_PATTERN, ""))].sort();
    if (!letters.length || !letters.every((letter) => allLetters.includes(letter))) {
      throw new UnreadableAnswerError(
        `The options are the letters a to ${allLetters.at(-1)}. ${key.instruction}`,
      );
    }
    return letters;
  }

  /** @param {OptionsKey} key @param {string} text @returns {Grade} */
  function gradeLetters(key, text) {
    const letters = readLetters(key, text);
    if (key.type === "choice" && letters.length > 1) {
      throw new UnreadableAnswerError(`Only one option is right. ${key.instruction}`);
    }
    const verdict = applyRules(
      key.rules,
      ([included, omitted]) =>
        [...included].every((letter) => letters.includes(letter)) &&
        !letters.some((letter) => omitted.includes(letter)),
    );
    return { ...verdict, answer: key.type === "choice" ? letters[0] : letters };
  }

  return (key, text) => {
    if (/^[ .…\n\t]*$/.test(text)) {
      return { status: "blank", feedback: BLANK_FEEDBACK, mistake: null, answer: null };
    }
    try {
      return key.type === "number" ? gradeNumbers(key, text) : gradeLetters(key, text);
    } catch (error) {
      if (!(error instanceof UnreadableAnswerError)) throw error;
      const feedback = error.message;
      return { status: "unreadable", feedback, mistake: null, answer: { unreadable: feedback } };
    }
  };
})();
