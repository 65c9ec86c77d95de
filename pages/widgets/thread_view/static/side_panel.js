// Beside the thread: progress, the models, the guideline, the note, the history and the keys.

import { asQuestion, counted, fill, h, stored } from "./dom.js";
import { OwnHistory } from "./own_history.js";

const KEYS = [
  ["Y N U", "Answer the marked question"],
  ["← →", "Another question"],
  ["↑ ↓", "Scroll"],
  ["X", "No to the open questions"],
  ["S", "Skip"],
  ["Z", "Undo"],
  ["J K", "Next or previous post of the thread"],
  ["T", "More of the thread"],
  ["E", "The sentence behind the score"],
  ["1 2 3 4", "Label the selected words. Hold Alt to select parts of words."],
  ["W P 0", "What the chosen span stands for: type it, use the proposal, leave it uncoded"],
  ["A D", "Accept or dismiss the suggested span"],
  ["L Del", "Link or remove the chosen span"],
  ["M F", "Note, flag"],
];

export class SidePanel {
  #progress = h("div.progress");
  #guideline = h("div.guideline");
  #history;
  #sections = {};
  #answering;
  #desk;

  constructor(desk, answering, note) {
    this.#answering = answering;
    this.#desk = desk;
    this.#history = new OwnHistory(desk);
    const keys = KEYS.map(([key, use]) => [
      h(
        "dt",
        {},
        key.split(" ").map((each) => h("kbd", {}, each)),
      ),
      h("dd", {}, use),
    ]);
    this.element = h(
      "div.panel",
      { role: "region", "aria-label": "Guideline and progress", tabindex: 0 },
      this.#progress,
      this.#section("guideline", "G", "Guideline", true, this.#guideline),
      note.element,
      this.#section(
        "spans",
        "",
        "How to mark spans",
        false,
        h("p.guideline", {}, desk.settings.span_guideline),
      ),
      this.#section("history", "H", "My history", false, this.#history.element),
      this.#section("keys", "?", "Keys", false, h("dl.keys", {}, keys)),
    );
  }

  #section(name, key, title, openAtFirst, ...content) {
    const isOpen = stored(localStorage, `neat-section-${name}`);
    const ontoggle = ({ target }) => {
      isOpen.set(target.open);
      this.show();
    };
    const summary = h("summary", {}, title, key && h("kbd", { "aria-hidden": "true" }, key));
    return (this.#sections[name] = h(
      "details",
      { open: isOpen.get() ?? openAtFirst, ontoggle },
      summary,
      content,
    ));
  }

  toggle(name) {
    const section = this.#sections[name];
    section.open = !section.open;
    if (section.open) setTimeout(() => section.scrollIntoView({ block: "nearest" }), 100);
  }

  show() {
    if (this.#sections.history.open && this.#desk.state) this.#history.load();
  }

  showState() {
    const { state } = this.#desk;
    const { title, guideline } = state.questions[this.#answering.active];
    const [question, ...rest] = (
      guideline || `${asQuestion(title)}\nAn admin can write a guideline on the Study screen.`
    ).split("\n");
    replaceIfChanged(
      this.#guideline,
      h("strong", {}, question),
      h("p", {}, rest.join("\n").trim()),
    );
    replaceIfChanged(
      this.#progress,
      h(
        "p",
        {},
        h("strong", {}, `${counted(state.answered, "post")} answered`),
        ` · ${state.today.toLocaleString("en")} today`,
      ),
      h("p.muted", {}, pace(state, this.#desk.tasks)),
      h(
        "ul.models",
        { "aria-label": "Models" },
        state.models.map((model) => h("li", {}, modelState(model))),
      ),
      state.failure &&
        h("p.failure", {}, `Retraining failed, so the last model stays. ${state.failure}`),
      state.stopping && h("p.stopping", {}, state.stopping),
    );
  }
}

/** Leaves the element alone otherwise, so that a poll does not disturb somebody reading it. */
function replaceIfChanged(element, ...children) {
  const fresh = h("div", {}, ...children);
  if (fresh.textContent !== element.textContent) fill(element, [...fresh.childNodes]);
}

function pace(
  { seconds_a_post: seconds, skipped, answered, team_answered: team },
  { left, fetchedAt },
) {
  const parts = [
    seconds && `${seconds.toFixed(seconds < 10 ? 1 : 0)} s a post`,
    skipped && `${skipped.toLocaleString("en")} skipped`,
    team > answered && `${team.toLocaleString("en")} by everybody`,
    fetchedAt && `${left.toLocaleString("en")} in the queue`,
  ];
  return parts.filter(Boolean).join(" · ");
}

function modelState({ title, version, labels, pinned }) {
  if (version === null) return `${title}: no model yet`;
  if (pinned) return `${title}: an admin chose model ${version}, so labels do not retrain it`;
  return labels ? `${title}: retrained on ${counted(labels, "label")}` : `${title}: starter model`;
}
