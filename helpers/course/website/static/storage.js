// Text by key in localStorage. What the browser refuses stays in memory, and is retried.
"use strict";

const BrowserStorage = (() => {
  // The number is the version of the keys' layout, which progress_store.js describes.
  const PREFIX = "shrinklab-progress-1/";
  const PROBE_KEY = "shrinklab-probe";
  // Room for a mock exam's answers, so that the warning comes before any of them is refused.
  const PROBE_LENGTH = 100_000;
  /**
   * The values that localStorage refused.
   * @type {Map<string, string>}
   */
  const unsavedValues = new Map();
  /** It gets "write" after each write in this tab. */
  const events = new EventTarget();

  /**
   * Return whether the browser accepted the change.
   * @type {(key: string, value: string | null) => boolean}
   */
  function tryWrite(key, value) {
    try {
      if (value === null) localStorage.removeItem(key);
      else localStorage.setItem(key, value);
      return true;
    } catch {
      return false;
    }
  }

  /** @type {(key: string) => string | null} */
  function read(key) {
    try {
      return unsavedValues.get(key) ?? localStorage.getItem(PREFIX + key);
    } catch {
      return null;
    }
  }

  /**
   * Return the keys that start with `prefix`, in order.
   * @param {string} prefix
   */
  function listKeys(prefix) {
    const keys = new Set(unsavedValues.keys());
    try {
      for (const key of Object.keys(localStorage)) {
        if (key.startsWith(PREFIX)) keys.add(key.slice(PREFIX.length));
      }
    } catch {
      // Storage is refused, so only the keys in memory exist.
    }
    return [...keys].filter((key) => key.startsWith(prefix)).sort();
  }

  /** @type {(key: string, value: string) => void} */
  function write(key, value) {
    unsavedValues.set(key, value);
    for (const [unsavedKey, unsavedValue] of unsavedValues) {
      if (tryWrite(PREFIX + unsavedKey, unsavedValue)) unsavedValues.delete(unsavedKey);
    }
    events.dispatchEvent(new Event("write"));
  }

  /**
   * Store all of `values`, where null deletes a key, or else none. Return whether they are stored.
   * @param {Map<string, string | null>} values
   */
  function writeAtomically(values) {
    /** @type {[string, string | null][]} */
    const previousValues = [];
    for (const [key, value] of values) {
      const previousValue = read(key);
      if (!tryWrite(PREFIX + key, value)) {
        for (const [writtenKey, restored] of previousValues.reverse())
          tryWrite(PREFIX + writtenKey, restored);
        return false;
      }
      previousValues.push([key, previousValue]);
    }
    for (const key of values.keys()) unsavedValues.delete(key);
    events.dispatchEvent(new Event("write"));
    return true;
  }

  /** @returns {"available" | "full" | "refused"} */
  function probe() {
    const hasRoom = tryWrite(PROBE_KEY, "0".repeat(PROBE_LENGTH));
    if (!tryWrite(PROBE_KEY, null)) return "refused";
    return hasRoom ? "available" : "full";
  }

  /**
   * Call `listener` with each key that another tab changes, or with null if any may have.
   * @param {(key: string | null) => void} listener
   */
  function watchOtherTabs(listener) {
    addEventListener("storage", ({ key }) => {
      if (key === null || key.startsWith(PREFIX)) listener(key && key.slice(PREFIX.length));
    });
    // A page that the Back button restores has missed the storage events.
    addEventListener("pageshow", ({ persisted }) => persisted && listener(null));
  }

  const hasUnsavedValues = () => unsavedValues.size > 0;
  return { events, read, listKeys, write, writeAtomically, probe, watchOtherTabs, hasUnsavedValues };
})();
