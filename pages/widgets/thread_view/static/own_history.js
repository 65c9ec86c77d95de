// The posts that this person has answered, with a search. A click opens one for editing.

import { call } from "./api.js";
import { fill, h, moment } from "./dom.js";
import { ANSWER_WORDS, answerChips } from "./post.js";

const PAGE = 20;
const TYPING_MS = 250;

export class OwnHistory {
  #entries = h("ol.history");
  #asked = 0; // counts requests, so that a late reply cannot replace a newer one
  #search;
  #filter;
  #desk;

  constructor(desk) {
    this.#desk = desk;
    let pause;
    this.#search = h("input", {
      type: "text",
      placeholder: "Words in the post",
      "aria-label": "Search my history",
      oninput: () => {
        clearTimeout(pause);
        pause = setTimeout(() => this.load(), TYPING_MS);
      },
      onkeydown: ({ key, target }) => ["Enter", "Escape"].includes(key) && target.blur(),
    });
    const choices = Object.entries({ "": "All answers", ...ANSWER_WORDS, changed: "Changed" });
    this.#filter = h(
      "select",
      { "aria-label": "Posts with this answer", onchange: () => this.load() },
      choices.map(([value, text]) => h("option", { value }, text)),
    );
    this.element = h("div", {}, h("div.row", {}, this.#search, this.#filter), this.#entries);
  }

  async load(offset = 0) {
    const [choice, query, turn] = [this.#filter.value, this.#search.value, ++this.#asked];
    const wanted = choice === "changed" ? { changed: true } : { answer: choice || null };
    try {
      const entries = await call("history", { ...wanted, query, offset });
      if (turn !== this.#asked) return;
      const onclick = () => this.load(offset + PAGE);
      const items = [
        ...[...this.#entries.children].slice(0, offset),
        ...entries.map((entry) => this.#entry(entry)),
      ];
      fill(
        this.#entries,
        items,
        entries.length === PAGE &&
          h("li", {}, h("button.gap", { type: "button", onclick }, "Older")),
        !items.length && h("li.muted", {}, choice || query ? "No post matches." : "Nothing yet."),
      );
    } catch (error) {
      fill(this.#entries, h("li.failure", {}, error.message));
    }
  }

  #entry(entry) {
    const onclick = () => this.#desk.turns.take(() => this.#desk.open(entry.post_id));
    return h(
      "li",
      {},
      h(
        "button",
        { type: "button", title: "Open to edit", onclick },
        h("span.snippet", {}, entry.snippet),
        answerChips(this.#desk.state.questions, entry),
        h("span.muted", {}, moment(entry.answered_at)),
      ),
    );
  }
}
