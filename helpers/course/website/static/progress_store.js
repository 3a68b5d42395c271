// The learner's entries, sittings and drafts. Whatever two tabs can change apart has its own key:
//   entry/<unique id>              A LogEntry, which never changes.
//   sitting/<id>/header            The fields of a Sitting that never change.
//   sitting/<id>/elapsed_seconds   Its clock.
//   sitting/<id>/submitted_at      Absent until it is submitted.
//   sitting/<id>/parts/<exercise>  A SittingPart.
//   next-sitting/<exam>            The id that every tab gives to a sitting that has not started.
//   draft/<exercise>/<digest>      The text in a variant's answer box.
"use strict";

const ProgressStore = (() => {
  const { parseTime } = ProgressFormat;
  const LEARNER = "website";
  const FILE_NAME = "shrinklab-progress.json";
  const REFRESH_DELAY_MILLISECONDS = 50;
  /** @type {Map<string, {entry: LogEntry, time: number, identity: string} | null>} */
  const parsedEntries = new Map();
  let lastMicroseconds = 0;
  let entryKeyCount = 0;

  function createId() {
    const bytes = crypto.getRandomValues(new Uint8Array(16));
    return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  }

  /** Return the time, later than at the previous call, so that sorting keeps the order of events. */
  function getCurrentTime() {
    lastMicroseconds = Math.max(Date.now() * 1000, lastMicroseconds + 1);
    const microseconds = String(lastMicroseconds % 1000).padStart(3, "0");
    return new Date(Math.floor(lastMicroseconds / 1000)).toISOString().replace("Z", `${microseconds}Z`);
  }

  /** Keys sort in the order of writing, which decides between entries with equal times. */
  function createEntryKey() {
    const sequence = String(entryKeyCount++).padStart(7, "0");
    return `entry/${Date.now()}-${sequence}-${createId().slice(0, 8)}`;
  }

  /**
   * Return text that is equal for two copies of an entry.
   * @param {LogEntry} entry
   */
  const getIdentity = (entry) => JSON.stringify({ ...entry, time: parseTime(entry.time) });
  /** @param {string} key */
  const readJson = (key) => JSON.parse(BrowserStorage.read(key) ?? "null");

  /**
   * Return null for a damaged entry, which is skipped as in Python.
   * @param {string} key
   */
  function parseEntry(key) {
    try {
      const entry = ProgressFormat.validateEntry(readJson(key), key);
      return { entry, time: parseTime(entry.time), identity: getIdentity(entry) };
    } catch {
      return null;
    }
  }

  /**
   * Return the entries, oldest first.
   * @param {string} [exerciseId]
   */
  function readEntries(exerciseId) {
    const items = BrowserStorage.listKeys("entry/").flatMap((key) => {
      if (!parsedEntries.has(key)) parsedEntries.set(key, parseEntry(key));
      const item = parsedEntries.get(key);
      return item && (exerciseId === undefined || item.entry.exercise === exerciseId) ? [item] : [];
    });
    // Two tabs can import one file at the same time.
    const distinctItems = new Map(items.map((item) => [item.identity, item]));
    return [...distinctItems.values()].sort((a, b) => a.time - b.time).map((item) => item.entry);
  }

  /** @param {Omit<LogEntry, "format" | "time" | "source" | "learner" | "assignment">} fields */
  function appendEntry(fields) {
    const origin = { source: "website", learner: LEARNER, assignment: null };
    const entry = { format: 2, time: getCurrentTime(), ...origin, ...fields };
    BrowserStorage.write(createEntryKey(), JSON.stringify(entry));
  }

  /**
   * Return null if the sitting is absent or damaged.
   * @type {(id: string) => Sitting | null}
   */
  function readSitting(id) {
    const partPrefix = `sitting/${id}/parts/`;
    try {
      const parts = BrowserStorage.listKeys(partPrefix).map((key) => [
        key.slice(partPrefix.length),
        readJson(key),
      ]);
      const fields = {
        ...readJson(`sitting/${id}/header`),
        submitted_at: readJson(`sitting/${id}/submitted_at`),
        elapsed_seconds: readJson(`sitting/${id}/elapsed_seconds`) ?? 0,
        parts: Object.fromEntries(parts),
      };
      return ProgressFormat.validateSitting(fields, id);
    } catch {
      return null;
    }
  }

  /** Return the sittings, oldest first. */
  function readSittings() {
    const ids = new Set(BrowserStorage.listKeys("sitting/").map((key) => key.split("/")[1]));
    const sittings = [...ids].flatMap((id) => readSitting(id) ?? []);
    return sittings.sort((a, b) => parseTime(a.started_at) - parseTime(b.started_at));
  }

  /**
   * Return the stored text by key. The submission is last, so it never precedes its marks.
   * @param {Sitting} sitting
   */
  function flattenSitting({ id, exam, learner, attempt, started_at, ...state }) {
    /** @type {Record<string, unknown>} */
    const values = {};
    for (const [exerciseId, part] of Object.entries(state.parts)) values[`parts/${exerciseId}`] = part;
    values.header = { id, exam, learner, attempt, started_at };
    values.elapsed_seconds = state.elapsed_seconds;
    if (state.submitted_at !== null) values.submitted_at = state.submitted_at;
    return new Map(
      Object.entries(values).map(([name, value]) => [`sitting/${id}/${name}`, JSON.stringify(value)]),
    );
  }

  /**
   * Return the stored text of the keys that differ.
   * @type {(before: Sitting | null, after: Sitting) => [string, string][]}
   */
  function findSittingChanges(before, after) {
    const previousValues = before && flattenSitting(before);
    return [...flattenSitting(after)].filter(([key, value]) => previousValues?.get(key) !== value);
  }

  /**
   * Apply `change` to the latest state of `sitting`, and write only the keys that it changes.
   * @type {(sitting: Sitting, change: (latest: Sitting) => Sitting) => Sitting}
   */
  function updateSitting(sitting, change) {
    const stored = readSitting(sitting.id);
    const changed = change(stored ?? sitting);
    for (const [key, value] of findSittingChanges(stored, changed)) BrowserStorage.write(key, value);
    return changed;
  }

  /**
   * Return the id of the exam's next sitting, which is the same in every tab.
   * @param {string} examKey
   */
  function reserveSittingId(examKey) {
    const key = `next-sitting/${examKey}`;
    const reservedId = BrowserStorage.read(key);
    if (reservedId && !readSitting(reservedId)) return reservedId;
    const id = createId();
    // A refused reservation loses no work, so it must not count as an unsaved value.
    BrowserStorage.writeAtomically(new Map([[key, id]]));
    return id;
  }

  /** @type {(exerciseId: string, digest: string) => string | null} */
  const readDraft = (exerciseId, digest) => BrowserStorage.read(`draft/${exerciseId}/${digest}`);
  /** @type {(exerciseId: string, digest: string, text: string) => void} */
  const saveDraft = (exerciseId, digest, text) =>
    BrowserStorage.write(`draft/${exerciseId}/${digest}`, text);

  /**
   * Add what `progress` has and the store lacks, or throw and change nothing.
   * @param {Progress} progress
   */
  function importProgress(progress) {
    /** @type {Map<string, string | null>} */
    const values = new Map();
    const identities = new Set(readEntries().map(getIdentity));
    const counts = { checkCount: 0, sittingCount: 0 };
    for (const entry of progress.entries) {
      if (identities.has(getIdentity(entry))) continue;
      identities.add(getIdentity(entry));
      values.set(createEntryKey(), JSON.stringify(entry));
      if (entry.event === "check") counts.checkCount++;
    }
    const knownSittings = new Map(readSittings().map((sitting) => [sitting.id, sitting]));
    for (const [id, copies] of Map.groupBy(progress.sittings, (sitting) => sitting.id)) {
      const known = knownSittings.get(id) ?? null;
      const changes = findSittingChanges(
        known,
        ProgressFormat.mergeSittings(known ? [known, ...copies] : copies),
      );
      for (const [key, value] of changes) values.set(key, value);
      if (changes.length) counts.sittingCount++;
    }
    if (!BrowserStorage.writeAtomically(values)) {
      throw new Error("This browser's storage is refused, or has no room for the file.");
    }
    return counts;
  }

  /** Download the progress file, including what the browser has refused to store. */
  function exportProgress() {
    const text = ProgressFormat.formatFile({ entries: readEntries(), sittings: readSittings() });
    const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
    Object.assign(document.createElement("a"), { href, download: FILE_NAME }).click();
  }

  /**
   * Call `listener` after another tab changes anything but a running clock.
   * @param {() => void} listener
   */
  function watchOtherTabs(listener) {
    /** @type {number | undefined} */
    let timer;
    BrowserStorage.watchOtherTabs((key) => {
      if (key?.endsWith("/elapsed_seconds")) return;
      // An import writes thousands of keys, which need only one call.
      clearTimeout(timer);
      timer = setTimeout(listener, REFRESH_DELAY_MILLISECONDS);
    });
  }

  function deleteProgress() {
    BrowserStorage.writeAtomically(new Map(BrowserStorage.listKeys("").map((key) => [key, null])));
  }

  return {
    LEARNER,
    getCurrentTime,
    readEntries,
    appendEntry,
    readSitting,
    readSittings,
    updateSitting,
    reserveSittingId,
    readDraft,
    saveDraft,
    importProgress,
    exportProgress,
    watchOtherTabs,
    deleteProgress,
  };
})();
