// What every page's scripts share. It runs before the page is parsed.
// All scripts are classic ones, because a page that was opened from a disk can't import a module.
"use strict";

const Shrinklab = (() => {
  const html = document.documentElement;
  /** The relative URL of the site's directory, such as "../". */
  const root = html.dataset.root ?? "";
  /** @type {Map<string, Promise<unknown>>} */
  const dataByName = new Map();
  /** @type {Map<string, (payload: string) => void>} */
  const receivers = new Map();

  /**
   * Return the first match of `selector` in `parent`, which must exist and be of `type`.
   * @template {Element} T
   * @param {ParentNode} parent
   * @param {string} selector
   * @param {new () => T} type
   * @returns {T}
   */
  function findElement(parent, selector, type) {
    const element = parent.querySelector(selector);
    if (element instanceof type) return element;
    throw new TypeError(`No ${type.name} matches ${selector}.`);
  }

  /**
   * Return a new element. Strings among `children` become text, and are never parsed as HTML.
   * @template {keyof HTMLElementTagNameMap} Tag
   * @param {Tag} tag
   * @param {(Node | string)[]} children
   */
  function createElement(tag, ...children) {
    const element = document.createElement(tag);
    element.append(...children);
    return element;
  }

  /**
   * Load what `create_data_script` wrote under `name`. After a failure, a new call tries again.
   * @param {string} name
   * @returns {Promise<unknown>}
   */
  function loadData(name) {
    const data = dataByName.get(name) ?? loadPayload(name).then(decodePayload);
    dataByName.set(name, data);
    data.catch(() => dataByName.delete(name));
    return data;
  }

  /** @type {(name: string) => Promise<string>} */
  function loadPayload(name) {
    return new Promise((resolve, reject) => {
      const script = document.createElement("script");
      receivers.set(name, resolve);
      script.src = `${root}data/${name}.js`;
      // An intact script has called receiveData by the time of its load event.
      script.onload = script.onerror = () => {
        script.remove();
        reject(new Error(`data/${name}.js is missing or damaged.`));
      };
      document.head.append(script);
    });
  }

  /** @param {string} payload JSON, compressed with gzip and encoded as base64. */
  function decodePayload(payload) {
    const binary = atob(payload);
    const bytes = new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    return new Response(stream).json();
  }

  /** @type {(name: string, payload: string) => void} */
  function receiveData(name, payload) {
    receivers.get(name)?.(payload);
  }

  /** @type {(name: string) => string | null} */
  function readPreference(name) {
    try {
      return localStorage.getItem(`shrinklab-${name}`);
    } catch {
      return null;
    }
  }

  /** @type {(name: string, value: string) => void} */
  function savePreference(name, value) {
    try {
      localStorage.setItem(`shrinklab-${name}`, value);
    } catch {
      // If storage is refused, the preference lasts only as long as this page.
    }
  }

  html.classList.add("has-script");
  const theme = readPreference("theme");
  if (theme === "light" || theme === "dark") html.dataset.theme = theme;

  return { root, findElement, createElement, loadData, receiveData, readPreference, savePreference };
})();
