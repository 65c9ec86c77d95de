// A drug's check: one member's posts, and a key for each question about them.

import { call } from "./api.js";
import { Notice, once } from "./controls.js";
import { counted, day, fill, h, keyButton, onKeys } from "./dom.js";
import { EffectSearch } from "./effect_search.js";
import { Outbox, newToken } from "./outbox.js";
import { drawText, matches } from "./text.js";
import { Turns } from "./turns.js";

const TAKES = Symbol("takes");
const DIGITS = [..."123456789"];
const WITHOUT_A_TERM = new Map([
  ["uncoded", "an effect that no term fits"],
  ["unspecified side effects", "side effects without naming them"],
]);
const RULES = [
  "Takes: they say or plainly imply that they themselves take or took it. Planning to does not count.",
  "A side effect: they had it themselves, now or earlier, and blame or suspect this drug, outright or by plain implication.",
  "Not one: denied, feared, general, somebody else's, the illness, withdrawal, or a wanted effect.",
  "Where the posts leave it open, answer no. Highlights are the model's, and it misses things: read all of each post.",
];

export async function open(root, settings, signal) {
  await new CheckDesk(root, settings, signal).start();
}

class CheckDesk {
  #notice = new Notice();
  #turns = new Turns(this.#notice);
  #posts = h("div.posts", { tabindex: 0, role: "region", "aria-label": "The member's posts" });
  #heading = h("div.progress");
  #list = h("div.questions-asked");
  #actions = h("div.row");
  #answers = new Map(); // from TAKES or an effect to true, false or undefined
  #current = null; // the question that Y and N answer
  #turn = { member: null, previous: null };
  #saving = false;
  #root;
  #settings;
  #signal;
  #outbox;
  #search;

  constructor(root, settings, signal) {
    [this.#root, this.#settings, this.#signal] = [root, settings, signal];
    this.#outbox = new Outbox(`check-${settings.owner}`, signal, (why) => this.#turns.pause(why));
  }

  async start() {
    const words = await call("check-words");
    this.#search = new EffectSearch(words, (effect) => this.#add(effect));
    const rules = h("details", {}, h("summary", {}, "What counts"), RULES.map((r) => h("p", {}, r)));
    const parts = [this.#heading, this.#list, this.#search.element, this.#actions];
    fill(this.#root, this.#posts, h("div.sheet", {}, parts, this.#notice.element, rules));
    await this.#outbox.resume().catch((error) => this.#notice.fail(error.message));
    await this.#load();
    rules.open = !this.#turn.done && !this.#settings.ruling;
    this.#listen();
    this.#root.scrollIntoView({ block: "end" });
  }

  /** Keys wait their turn while a save is under way, and so do the letters typed after an A. */
  #listen() {
    const keys = {
      y: () => this.#answer(this.#current, true),
      n: () => this.#answer(this.#current, false),
      a: () => this.#turn.member && this.#search.open(),
      b: () => this.#back(),
      enter: () => this.#save(),
      arrowup: () => this.#move(-1),
      arrowdown: () => this.#move(1),
      ...Object.fromEntries(DIGITS.map((key, at) => [key, () => this.#addNamed(at)])),
    };
    const press = (key) =>
      this.#turns.take(() => (this.#search.isOpen ? this.#search.type(key) : keys[key]?.()));
    const shortcuts = Object.keys(keys).map((key) => [key, () => press(key)]);
    onKeys(Object.fromEntries(shortcuts), this.#signal);
    const typeAhead = (event) => {
      const key = event.key.toLowerCase();
      if (!this.#saving || key in keys || event.ctrlKey || event.metaKey) return;
      event.stopPropagation(); // Streamlit has uses of its own for C and R
      press(key);
    };
    document.addEventListener("keydown", typeAhead, { signal: this.#signal, capture: true });
  }

  async #load(member_id = null) {
    const { drug, ruling } = this.#settings;
    this.#show(await call("check-member", { drug, ruling, member_id }));
  }

  async #back() {
    if (this.#turn.previous) await this.#load(this.#turn.previous);
  }

  async #save() {
    const { member } = this.#turn;
    if (!member) return;
    if ((this.#current = this.#firstOpen())) {
      this.#drawQuestions();
      throw new Error("Answer each question with Y or N first.");
    }
    const { drug, ruling } = this.#settings;
    const takes = this.#answers.get(TAKES);
    const effects = [...this.#answers.keys()].filter(
      (question) => takes && question !== TAKES && this.#answers.get(question),
    );
    const body = { drug, ruling, member_id: member.id, takes, effects };
    this.#saving = true;
    try {
      const save = { ...body, replaces: member.answer_id, request: newToken() };
      this.#show(await this.#outbox.send("check-answer", save));
    } finally {
      this.#saving = false;
    }
    this.#notice.say(`Saved: ${describe({ takes, effects })}.`);
  }

  #show(turn) {
    this.#turn = turn;
    const { member } = turn;
    const [done, left] = [turn.done, turn.left].map((count) => count.toLocaleString("en"));
    this.#answers = member ? startingAnswers(member) : new Map();
    this.#current = this.#firstOpen();
    this.#search.close();
    fill(
      this.#heading,
      h("strong", {}, `${done} done, ${left} left`),
      h("a", { href: this.#settings.results }, "See the results"),
      h("progress", { value: turn.done, max: turn.done + turn.left || 1, "aria-label": "Done" }),
    );
    fill(this.#posts, member ? drawPosts(member.posts) : this.#end());
    this.#posts.dataset.member = member?.id ?? "";
    this.#posts.scrollTop = 0;
    this.#posts.focus({ preventScroll: true });
    this.#drawQuestions();
  }

  #end() {
    const title = this.#settings.ruling ? "Nothing is left to settle" : "You have read your members";
    const results = h("a", { href: this.#settings.results }, "See the results");
    const back = this.#turn.previous && h("p", {}, "Press B to go back through your answers.");
    return h("div.end", {}, h("h2", {}, title), back, results);
  }

  /** A member who does not take the drug has no effects to ask about. */
  #asked() {
    return this.#answers.get(TAKES) === false ? [TAKES] : [...this.#answers.keys()];
  }

  #firstOpen() {
    return this.#asked().find((question) => this.#answers.get(question) === undefined) ?? null;
  }

  #answer(question, answer) {
    if (!question) return;
    this.#answers.set(question, answer);
    this.#current = this.#firstOpen();
    this.#notice.say("");
    this.#drawQuestions();
  }

  #add(effect) {
    if (effect) {
      this.#answers.set(TAKES, true);
      this.#answer(effect, true);
    }
    this.#posts.focus({ preventScroll: true });
  }

  #addNamed(at) {
    this.#add(this.#turn.member?.named[at]);
  }

  #move(step) {
    const places = [...this.#asked(), null];
    this.#current = places[Math.max(0, places.indexOf(this.#current) + step)] ?? null;
    this.#drawQuestions();
  }

  #button(key, label, action, attributes) {
    return keyButton(key, label, once(() => this.#turns.take(action)), attributes);
  }

  #drawQuestions() {
    const { member, previous } = this.#turn;
    const named = (member?.named ?? []).map(
      (effect, at) =>
        !this.#answers.has(effect) && this.#button(DIGITS[at], effect, () => this.#addNamed(at)),
    );
    const ready = member && !this.#firstOpen();
    fill(
      this.#list,
      Object.entries(member?.answers ?? {}).map(([name, answer]) =>
        h("p.said", {}, h("strong", {}, `${name}: `), describe(answer)),
      ),
      this.#asked().map((question) => this.#question(question)),
      named.some(Boolean) && h("p.muted", {}, "Also named. Add any that they report:"),
      named.some(Boolean) && h("div.row", {}, named),
    );
    fill(
      this.#actions,
      member && this.#button("A", "Add an effect", () => this.#search.open()),
      this.#button("B", "Back", () => this.#back(), { disabled: !previous }),
      member && this.#button("Enter", "Save", () => this.#save(), { "data-ready": ready }),
    );
    reveal(this.#list.querySelector('[aria-current="true"]'), this.#list);
    this.#point();
  }

  #question(question) {
    const title =
      question === TAKES
        ? `Takes or took ${this.#settings.drug}`
        : `Reports ${WITHOUT_A_TERM.get(question) ?? question}`;
    const choice = (key, label, answer) =>
      this.#button(key, label, () => this.#answer(question, answer), {
        "aria-pressed": String(this.#answers.get(question) === answer),
      });
    return h(
      "div.question",
      { role: "group", "aria-label": title, "aria-current": String(question === this.#current) },
      h("strong", {}, `${title}?`),
      choice("Y", "Yes", true),
      choice("N", "No", false),
    );
  }

  /** Outlines the words that the current question is about, and brings the first into view. */
  #point() {
    const effects = this.#turn.member ? effectsIn(this.#turn.member.posts) : [];
    for (const each of this.#posts.querySelectorAll(".pointed")) each.classList.remove("pointed");
    const words = this.#posts.querySelectorAll(`.effect-${effects.indexOf(this.#current)}`);
    for (const each of words) each.classList.add("pointed");
    reveal(words[0], this.#posts);
  }
}

/** Unlike `scrollIntoView`, it leaves the page where it is. */
function reveal(element, box) {
  if (!element) return;
  const [inner, outer] = [element, box].map((each) => each.getBoundingClientRect());
  if (inner.top < outer.top || inner.bottom > outer.bottom)
    box.scrollTop += inner.top - outer.top - outer.height / 3;
}

/** An earlier answer fills them in. For a ruling, so does whatever the two people agree on. */
function startingAnswers({ suggested, answer, answers }) {
  const given = answer ? [answer] : Object.values(answers);
  const agreed = (says) => (new Set(given.map(says)).size === 1 ? says(given[0]) : undefined);
  const effects = [answer ?? [], Object.values(answers)].flat().flatMap((each) => each.effects);
  return new Map([
    [TAKES, agreed((each) => each.takes)],
    ...[...suggested, ...effects].map((name) => [name, agreed((each) => each.effects.includes(name))]),
  ]);
}

function describe({ takes, effects }) {
  if (!takes) return "does not take it";
  return `takes it, and reports ${effects.join(", ") || "no side effect"}`;
}

function effectsIn(posts) {
  return [...new Set(posts.flatMap((post) => post.highlights.map((each) => each.effect)))].filter(Boolean);
}

function drawPosts(posts) {
  const own = posts.filter((post) => post.own);
  const threads = Map.groupBy(posts, (post) => post.thread_id);
  const effects = effectsIn(posts);
  const where = `${counted(own.length, "post")} in ${counted(threads.size, "thread")}`;
  return [
    h("p.who", {}, h("strong", {}, own[0]?.author ?? "Unknown author"), ` · ${where}`),
    [...threads.values()].map((thread) =>
      h("section", {}, thread.map((post) => drawPost(post, effects))),
    ),
  ];
}

function drawPost(post, effects) {
  const marks = [
    ...(post.title_length ? [{ start: 0, end: post.title_length, classes: "title" }] : []),
    ...matches(post.text, /^>.*/gm).map((range) => ({ ...range, classes: "quote" })),
    ...post.highlights.map(({ start, end, effect }) => ({
      ...{ start, end, title: effect },
      classes: effect ? `mention effect effect-${effects.indexOf(effect)}` : "mention drug",
    })),
  ];
  if (!post.own) {
    const start = h("span", {}, `${post.author ?? "Unknown author"}: ${post.text.slice(0, 400)}`);
    return h("details.context", {}, h("summary", {}, start), drawText(post, marks));
  }
  const link = { href: `/threads?thread=${post.thread_id}&post=${post.id}`, target: "_blank" };
  const about = [post.created_at != null && day(post.created_at), post.board];
  return h(
    "article.post.show-mentions",
    { "data-post": post.id, style: "--depth: 0" },
    h("header", {}, about.map((text) => text && h("span", {}, text)), h("a", link, "Whole thread")),
    drawText(post, marks),
  );
}
