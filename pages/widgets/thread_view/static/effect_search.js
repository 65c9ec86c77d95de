// Finds a side effect of the vocabulary by any of its words, as they are typed.

import { fill, h } from "./dom.js";

const MOST_SHOWN = 6;
const NO_TERM = "uncoded";

export class EffectSearch {
  #input = h("input", {
    type: "text",
    role: "combobox",
    placeholder: "Type a side effect, then Enter",
    "aria-label": "Side effect to add",
    "aria-controls": "effects-found",
    "aria-expanded": "true",
    autocomplete: "off",
    oninput: () => this.#find(),
    onkeydown: (event) => this.#control(event.key.toLowerCase()) && event.preventDefault(),
  });
  #list = h("ul", { id: "effects-found", role: "listbox", "aria-label": "Side effects" });
  element = h("div.effect-search", { hidden: true }, this.#input, this.#list);
  #found = [];
  #chosen = 0;
  #words;
  #onDone;

  /** `words` maps each word to its effect. `onDone` gets the effect, or nothing after Escape. */
  constructor(words, onDone) {
    [this.#words, this.#onDone] = [Object.entries(words), onDone];
  }

  get isOpen() {
    return !this.element.hidden;
  }

  open() {
    this.element.hidden = false;
    this.#input.value = "";
    this.#find();
    this.#input.focus();
  }

  close() {
    this.element.hidden = true;
  }

  /** For a key that was pressed before the box had opened. */
  type(key) {
    if (this.#control(key)) return;
    if (key === "backspace") this.#input.value = this.#input.value.slice(0, -1);
    else if (key.length === 1) this.#input.value += key;
    this.#find();
  }

  #control(key) {
    const step = { arrowdown: 1, arrowup: -1 }[key];
    if (step) this.#choose(Math.max(0, Math.min(this.#chosen + step, this.#found.length - 1)));
    else if (key === "enter") this.#finish(this.#found[this.#chosen]?.effect);
    else if (key === "escape") this.#finish();
    else return false;
    return true;
  }

  #finish(effect) {
    this.close();
    this.#onDone(effect);
  }

  /** A word typed in full comes first, then effects' own names, then the shortest words. */
  #find() {
    const typed = this.#input.value.toLowerCase().replace(/['’]/g, "").replaceAll("-", " ").trim();
    const rank = ([word, effect]) =>
      (word !== typed) * 4000 + !word.startsWith(typed) * 2000 + (word !== effect) * 1000 + word.length;
    const fitting = typed ? this.#words.filter(([word]) => ` ${word}`.includes(` ${typed}`)) : [];
    const byEffect = Map.groupBy(fitting.sort((a, b) => rank(a) - rank(b)), ([, effect]) => effect);
    this.#found = [...byEffect]
      .slice(0, MOST_SHOWN)
      .map(([effect, [[word]]]) => ({ effect, hint: word !== effect && word }));
    if (typed && !byEffect.has(NO_TERM)) this.#found.push({ effect: NO_TERM, hint: "no term fits" });
    this.#choose(0);
  }

  #choose(chosen) {
    this.#chosen = chosen;
    const option = ({ effect, hint }, at) =>
      h(
        "li",
        {
          id: `effect-found-${at}`,
          role: "option",
          "aria-selected": String(at === chosen),
          onclick: () => this.#finish(effect),
        },
        effect,
        hint && h("span.muted", {}, ` ${hint}`),
      );
    fill(this.#list, this.#found.map(option));
    this.#input.setAttribute("aria-activedescendant", this.#list.children[chosen]?.id ?? "");
  }
}
