// Answering the questions about the focused post. The screen moves on only after the commit.

import { ANSWER_KEYS, once, questionGroup } from "./controls.js";
import { counted, fill, h, keyButton, stored } from "./dom.js";
import { newToken } from "./outbox.js";
import { ANSWER_WORDS, wasBefore } from "./post.js";

const QUICK_SAVE_MS = 100;

export class Answering {
  active = 0; // the question that the answer keys apply to
  #draft = {}; // answers that are not saved yet, by target id
  #kept; // the draft, for after a refresh
  #retry = null; // repeats the save that the server refused
  #shownAt = 0;
  #asked = null;
  #groups = [];
  #row = h("div.questions");
  #skip;
  #desk;

  constructor(desk) {
    this.#desk = desk;
    this.#kept = stored(sessionStorage, `neat-draft-${desk.settings.owner}`);
    const inTurn = (action) => () => desk.onPost(action);
    const wholeThreads = desk.settings.options.whole_threads;
    const answerKey = ([key, answer]) => [key.toLowerCase(), inTurn(() => this.#answer(answer))];
    this.keys = {
      ...Object.fromEntries(Object.entries(ANSWER_KEYS).map(answerKey)),
      x: inTurn(() => this.#finish("no")),
      s: inTurn(() => this.#finish("skip")),
      z: () => desk.turns.take(() => desk.undo()),
      e: inTurn(() => this.#explain()),
      enter: inTurn(() => this.#retry?.()),
      arrowleft: inTurn(() => this.#activate(this.active - 1)),
      arrowright: inTurn(() => this.#activate(this.active + 1)),
      ...(wholeThreads && { "shift+x": inTurn(() => this.#finish("no", this.#openPosts)) }),
    };
    this.#skip = keyButton("S", "Skip", once(this.keys.s));
    const others = [
      keyButton("X", "No to the rest", once(this.keys.x)),
      wholeThreads && keyButton("Shift+X", "No to all", once(this.keys["shift+x"])),
      this.#skip,
      keyButton("Z", "Undo", this.keys.z),
    ];
    this.element = h("div.answers", {}, this.#row, h("div.others", {}, others));
  }

  get #questions() {
    return this.#desk.state.questions;
  }

  /** The focused post's answers, saved or not, in the order of the questions. */
  get #answers() {
    const given = { ...this.#desk.post?.own.answers, ...this.#draft };
    return this.#questions.map(({ id }) => (given[id] === "skip" ? undefined : given[id]));
  }

  get #openPosts() {
    const { post, tasks, view } = this.#desk;
    return [...new Set([post, ...tasks.current.todo.map((id) => view.posts.get(id))])].filter(
      Boolean,
    );
  }

  get #version() {
    const { post } = this.#desk;
    return post && `${post.id} ${post.own.version}`;
  }

  show() {
    const kept = this.#kept.get();
    this.#draft = kept && kept.version === this.#version ? kept.draft : {};
    this.#retry = null;
    this.#shownAt = performance.now();
    this.#activate();
  }

  /** An admin may have added, renamed or retired a question. */
  showState() {
    const asked = JSON.stringify(this.#questions.map(({ id, title }) => [id, title]));
    if (asked === this.#asked) return;
    const onAnswer = (index) => (answer) => this.#desk.onPost(() => this.#answer(answer, index));
    this.#asked = asked;
    this.#groups = this.#questions.map(({ title }, index) => questionGroup(title, onAnswer(index)));
    fill(
      this.#row,
      this.#groups.map((group) => group.element),
    );
    this.#activate();
  }

  #activate(index = Math.max(0, this.#answers.indexOf(undefined))) {
    const { post } = this.#desk;
    const answers = this.#answers;
    this.active = (index + answers.length) % answers.length;
    this.#groups.forEach((group, place) =>
      group.show(answers[place], post && place === this.active),
    );
    this.#skip.lastChild.textContent = answers.every(Boolean) ? "Next" : "Skip";
    if (post) this.#kept.set({ version: this.#version, draft: this.#draft });
    this.#desk.tell("showState");
  }

  async #answer(answer, index = this.active) {
    const before = this.#draft;
    const editing = this.#answers.every(Boolean) && !Object.keys(before).length;
    const draft = (this.#draft = { ...before, [this.#questions[index].id]: answer });
    const open = this.#answers.flatMap((each, place) => (each ? [] : [place]));
    if (open.length) {
      const undo = () => {
        this.#draft = before;
        this.#activate(index);
      };
      this.#desk.onUndo("your last key", undo, () => this.#draft === draft);
      this.#activate(open.find((place) => place > index) ?? open[0]);
    } else if (editing && index < this.#questions.length - 1) {
      await this.#commit("skip", [this.#desk.post]);
      this.#activate(index + 1);
    } else await this.#finish("skip");
  }

  /** Saves these posts with `rest` for their open questions, and moves on. */
  async #finish(rest, posts = [this.#desk.post]) {
    await this.#commit(rest, posts);
    await this.#desk.moveOn(posts);
  }

  async #commit(rest, posts) {
    const desk = this.#desk;
    const [task, { todo }, focused] = [desk.tasks.current, desk.tasks.current, desk.post];
    const changes = posts.map((post) => this.#change(post, rest));
    const reversals = changes.map((change, index) => reversal(change, posts[index].own));
    this.#retry = () => this.#finish(rest, posts);
    await desk.leave();
    if (!changes.some(({ answers }) => Object.keys(answers).length)) return;
    // Painting the pressed button first would delay the next post by a frame.
    const showPressed = setTimeout(() => this.#activate(this.active), QUICK_SAVE_MS);
    await this.#send(changes).finally(() => clearTimeout(showPressed));
    desk.notice.say(
      posts.length > 1 ? `Saved ${counted(posts.length, "post")}.` : `Saved: ${this.#summary}.`,
    );
    desk.onUndo("your last answer", async () => {
      await this.#send(
        reversals.map((each) => ({ ...each, seen: desk.known(each.post_id).own.version })),
      );
      await desk.turnTo(Object.assign(task, { todo }), focused.id);
    });
  }

  #change(post, rest) {
    const task = this.#desk.tasks.current;
    const focused = post === this.#desk.post;
    const isOpen = (id) => (post.own.answers[id] ?? "skip") === "skip";
    const answerTo = (id) => (focused && this.#draft[id]) || (isOpen(id) && rest);
    const answers = this.#questions.map(({ id }) => [id, answerTo(id)]);
    return {
      post_id: post.id,
      answers: Object.fromEntries(answers.filter(([, answer]) => answer)),
      seen: post.own.version,
      picked_by: post.id === task.post_id ? task.picked_by : "thread",
      seconds: focused ? (performance.now() - this.#shownAt) / 1000 : null,
    };
  }

  async #send(posts) {
    const desk = this.#desk;
    const reply = await desk.outbox
      .send("answers", { posts, request: newToken() })
      .catch((error) => {
        this.#activate(this.active);
        const leave = keyButton("", "Leave this post", () => desk.onPost(() => desk.moveOn()));
        const remedies = this.#retry && [keyButton("Enter", "Try again", this.keys.enter), leave];
        throw Object.assign(new Error(`Not saved. ${error.message}`), { remedies });
      });
    for (const [postId, own] of Object.entries(reply.own)) desk.remember(Number(postId), { own });
    [this.#draft, this.#retry] = [{}, null];
    if (!reply.stale) return;
    this.#activate(0);
    const now = Object.hasOwn(reply.own, desk.post?.id) ? `It now has: ${this.#summary}. ` : "";
    throw new Error(
      `Not saved: you answered this in another tab. ${now}Answer again to change that.`,
    );
  }

  get #summary() {
    const { answers, earlier } = this.#desk.post.own;
    const given = this.#questions.filter(({ id }) => answers[id]);
    const words = given.map(
      ({ id, title }) =>
        `${title} ${ANSWER_WORDS[answers[id]].toLowerCase()}${wasBefore(earlier[id])}`,
    );
    return words.join(", ") || "no answers";
  }

  #explain() {
    const { post, view, notice } = this.#desk;
    const { name } = this.#questions[this.active];
    if (post.scores?.some((score) => score.target === name)) view.explain(post.id, name);
    else notice.say("This post is shown without a score.");
  }
}

/** The change that brings back the answers as they are before `change`. */
function reversal({ post_id, answers }, own) {
  const earlier = Object.keys(answers).map((id) => [id, own.answers[id] ?? null]);
  return { post_id, answers: Object.fromEntries(earlier) };
}
