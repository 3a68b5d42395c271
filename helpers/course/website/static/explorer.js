// Plays an explorer. It only looks up frames and sentences that figures/frames.py exported.
"use strict";

(() => {
  /**
   * @typedef {object} Control
   * @property {string} name
   * @property {boolean} isDependent Whether its values depend on the others', as λ's do on α.
   * @property {(number | string)[]} values All that it has in any state, from left to right.
   * @property {string[]} labels The text of each value.
   *
   * @typedef {number[]} State The index of each control's value.
   *
   * @typedef {object} ExplorerData
   * @property {Control[]} controls
   * @property {State[]} states
   * @property {number} openingState An index into `states`.
   * @property {number[][]} buttonTargets For each button, the state that it reaches from each state.
   * @property {string} startTag The start of each frame's SVG document.
   * @property {number} width
   * @property {number} height
   * @property {string[]} layers SVG fragments.
   * @property {number[][]} frames The indices of each state's layers, from the bottom up.
   * @property {string[]} sentences
   */

  const { findElement, loadData } = Shrinklab;
  const narrowQuery = matchMedia("screen and (max-width: 700px)");

  /**
   * Return the index of the state that has the `requested` value of each independent control,
   * and the nearest value of a dependent one.
   * @param {ExplorerData} data
   * @param {State} requested
   */
  function findNearestState({ controls, states }, requested) {
    const distances = states.map((state) =>
      controls.reduce((sum, { isDependent, values }, index) => {
        if (state[index] === requested[index]) return sum;
        if (!isDependent) return Infinity;
        return sum + Math.abs(Number(values[state[index]]) - Number(values[requested[index]]));
      }, 0),
    );
    return distances.indexOf(Math.min(...distances));
  }

  /**
   * Return the indices of the values that one control can take from `current`, in order.
   * @param {ExplorerData} data
   * @param {State} current
   * @param {number} controlIndex
   */
  function listStops({ controls, states }, current, controlIndex) {
    const reachableStates = states.filter((state) =>
      controls.every(
        ({ isDependent }, index) => isDependent || index === controlIndex || state[index] === current[index],
      ),
    );
    return [...new Set(reachableStates.map((state) => state[controlIndex]))].sort((a, b) => a - b);
  }

  class Player {
    /** @type {ExplorerData | undefined} */
    #data;
    /**
     * The values that the reader chose. λ returns to its own when α does.
     * @type {State | undefined}
     */
    #requested;
    /** The SVG fragments on display: the image's, and those of the overlay above it. */
    #background = "";
    /** @type {string[]} */
    #movingLayers = [];
    #figure;
    #controlElements;

    /** @param {HTMLElement} figure */
    constructor(figure) {
      this.#figure = figure;
      this.#controlElements = [...figure.querySelectorAll(".control")];
      this.#controlElements.forEach((element, controlIndex) =>
        element.addEventListener("input", ({ target }) => {
          const position = Number(/** @type {HTMLInputElement} */ (target).value);
          this.#update((data, requested) => {
            const stops = listStops(data, requested, controlIndex);
            return requested.with(controlIndex, stops[Math.min(position, stops.length - 1)]);
          });
        }),
      );
      for (const button of figure.querySelectorAll("button")) {
        button.addEventListener("click", () =>
          this.#update((data, requested) => {
            const targets = data.buttonTargets[Number(button.dataset.button)];
            const isReset = button.classList.contains("reset");
            return data.states[isReset ? data.openingState : targets[findNearestState(data, requested)]];
          }),
        );
      }
      const observer = new IntersectionObserver((entries) => {
        if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
        observer.disconnect();
        this.#update();
      });
      observer.observe(figure);
      narrowQuery.addEventListener("change", () => this.#data && this.#update());
    }

    /**
     * Load the frames if necessary, apply `change`, and show the result. Input that arrives during
     * the loading is applied afterward, in order.
     * @param {(data: ExplorerData, requested: State) => State} change
     */
    async #update(change = (_, requested) => requested) {
      const layout = narrowQuery.matches ? "narrow" : "wide";
      this.#figure.ariaBusy = String(!this.#data);
      try {
        this.#data = /** @type {ExplorerData} */ (await loadData(`${this.#figure.dataset.name}-${layout}`));
      } catch (error) {
        const reason = /** @type {Error} */ (error).message;
        findElement(this.#figure, ".sentence", HTMLElement).textContent = `The explorer can't move. ${reason}`;
        return;
      } finally {
        this.#figure.ariaBusy = "false";
      }
      this.#requested = change(this.#data, this.#requested ?? this.#data.states[this.#data.openingState]);
      const stateIndex = findNearestState(this.#data, this.#requested);
      this.#showFrame(this.#data, stateIndex);
      this.#showControls(this.#data, this.#data.states[stateIndex]);
      this.#figure.dataset.state = String(stateIndex);
    }

    /**
     * @param {ExplorerData} data
     * @param {number} stateIndex
     */
    #showFrame({ startTag, width, height, layers, frames, sentences }, stateIndex) {
      const [backgroundIndex, ...movingIndices] = frames[stateIndex];
      const image = findElement(this.#figure, "img", HTMLImageElement);
      const sentence = sentences[stateIndex];
      image.alt = `${this.#figure.dataset.title}. ${sentence}`;
      if (layers[backgroundIndex] !== this.#background) {
        this.#background = layers[backgroundIndex];
        Object.assign(image, { loading: "eager", width, height });
        image.src = `data:image/svg+xml,${encodeURIComponent(`${startTag}${this.#background}</svg>`)}`;
        this.#figure.querySelector("source")?.remove();
        this.#figure.querySelector("picture svg")?.remove();
        image.insertAdjacentHTML("afterend", `${startTag}${"<g></g>".repeat(movingIndices.length)}</svg>`);
        this.#movingLayers = [];
      }
      // Parsing and painting the whole figure would take several frames, so only changes are.
      const overlay = findElement(this.#figure, "picture svg", SVGSVGElement);
      overlay.ariaHidden = "true";
      movingIndices.forEach((layerIndex, position) => {
        if (layers[layerIndex] === this.#movingLayers[position]) return;
        overlay.children[position].innerHTML = this.#movingLayers[position] = layers[layerIndex];
      });
      const sentenceElement = findElement(this.#figure, ".sentence", HTMLElement);
      // A screen reader announces every assignment, even of the same text.
      if (sentenceElement.textContent !== sentence) sentenceElement.textContent = sentence;
    }

    /**
     * @param {ExplorerData} data
     * @param {State} state
     */
    #showControls(data, state) {
      const printedValues = this.#figure.querySelectorAll(".settings span");
      this.#controlElements.forEach((element, index) => {
        const stops = listStops(data, state, index);
        const position = stops.indexOf(state[index]);
        const label = data.controls[index].labels[state[index]];
        const inputs = element.querySelectorAll("input");
        printedValues[index].textContent = label;
        if (element.classList.contains("choice")) {
          inputs[position].checked = true;
        } else {
          Object.assign(inputs[0], { max: stops.length - 1, value: position, ariaValueText: label });
          findElement(element, ".value", HTMLElement).textContent = label;
        }
      });
    }
  }

  for (const figure of document.querySelectorAll(".explorer")) {
    new Player(/** @type {HTMLElement} */ (figure));
  }
})();
