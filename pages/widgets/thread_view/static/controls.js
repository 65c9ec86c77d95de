// Controls that labelling and review share.

import { asQuestion, fill, h, keyButton } from "./dom.js";
import { ANSWER_WORDS } from "./post.js";

export const ANSWER_KEYS = { Y: "yes", N: "no", U: "unsure" };

/** The second half of a double click would land on the next post. */
export const once = (action) => (event) => event.detail > 1 || action();

/** A question's title and buttons. `show` marks the answer given, and whether keys apply to it. */
export function questionGroup(title, onAnswer) {
  const buttons = Object.entries(ANSWER_KEYS).map(([key, answer]) =>
    keyButton(
      key,
      ANSWER_WORDS[answer],
      once(() => onAnswer(answer)),
      { "data-answer": answer },
    ),
  );
  const element = h(
    "div.question",
    { role: "group", "aria-label": title },
    h("strong", {}, asQuestion(title)),
    buttons,
  );
  const show = (given, active) => {
    element.setAttribute("aria-current", String(Boolean(active)));
    for (const button of buttons)
      button.setAttribute("aria-pressed", String(button.dataset.answer === given));
  };
  return { element, show };
}

/** One line for what happened last. A failure is announced at once. */
export class Notice {
  #status = h("span", { role: "status" });
  #alert = h("span.failure", { role: "alert" });
  element = h("p.notice", {}, this.#status, this.#alert);

  say(text) {
    fill(this.#status, text);
    fill(this.#alert);
  }

  fail(...content) {
    fill(this.#status);
    fill(this.#alert, ...content);
  }
}
