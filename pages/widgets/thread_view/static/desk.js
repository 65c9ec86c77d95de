// What the parts of the labelling screen share: the task, the focused post, saving and undoing.

import { call } from "./api.js";
import { Notice } from "./controls.js";
import { fill, h, keyButton, stored } from "./dom.js";
import { Outbox } from "./outbox.js";
import { answerChips } from "./post.js";
import { Tasks } from "./tasks.js";
import { ThreadView } from "./thread.js";
import { Turns } from "./turns.js";

const NOTHING_LEFT =
  "Every post here is answered, skipped or with a colleague. " +
  "Widen the filter, or find skipped posts in your history.";

export class Desk {
  /** Each may have `show()` for a new post, `leave()`, `showState()` and `onSpan(span)`. */
  parts = [];
  state = null; // questions, progress and models, as last polled
  reason = h("p.reason");
  notice = new Notice();
  turns = new Turns(this.notice);
  #saved = new Map(); // this page's own changes to posts, which prefetched copies may lack
  #undoing = [];
  #place;

  constructor(settings, signal) {
    this.settings = settings;
    this.tasks = new Tasks(settings.options);
    this.outbox = new Outbox(settings.owner, signal, (reason) => this.turns.pause(reason));
    this.#place = stored(sessionStorage, `neat-place-${settings.owner}`);
    // A link to a post should lead to that post again, however far the queue had moved on.
    if (settings.post) signal.addEventListener("abort", () => this.#place.set(null));
    this.view = new ThreadView({
      spanLabels: settings.span_labels,
      prepare: (post) => ({ ...post, ...this.#saved.get(post.id) }),
      chips: (post) => answerChips(this.state.questions, post.own, post.notes?.[0]),
      actions: (post) => post.text && this.#chooser(post),
      onSpan: (span) => this.tell("onSpan", span),
    });
  }

  #chooser({ id }) {
    const onclick = () => this.onPost(() => this.#moveTo(id));
    return h("button.choose", { type: "button", onclick }, "Label this post");
  }

  get post() {
    return this.tasks.current && this.view.posts.get(this.view.focused);
  }

  /** Runs an action in its turn, if there is a post by then. */
  onPost(action) {
    this.turns.take(() => this.post && action());
  }

  tell(event, ...details) {
    for (const part of this.parts) part[event]?.(...details);
  }

  follow(state) {
    this.state = state;
    this.tell("showState");
  }

  async start() {
    try {
      const replies = await this.outbox.resume();
      if (replies.length) this.notice.say("Saved what was still unsent.");
      if (replies.some((reply) => reply?.stale))
        throw new Error("You have answered that post since.");
    } catch (error) {
      this.notice.fail(`Your last change could not be saved. ${error.message}`);
    }
    if (!(await this.#resume())) await this.#nextTask();
  }

  get #entry() {
    return JSON.stringify([this.settings.options, this.settings.post]);
  }

  /** Returns to where this tab was, or else to the post that the address names. */
  async #resume() {
    const { options, post } = this.settings;
    const kept = this.#place.get();
    const place = kept?.entry === this.#entry ? kept : { post_id: post, focus: post };
    if (!place.post_id) return false;
    const asked = { post_id: place.post_id, picked_by: place.picked_by, options };
    const task = await call("task", asked).catch((error) => this.notice.fail(error.message));
    const own = task?.stretch.posts.find(({ id }) => id === place.focus)?.own;
    const answeredSince = place === kept && own?.version !== place.version;
    if (!task || (answeredSince && !options.whole_threads)) return false;
    task.reason = place.reason ?? task.reason;
    await this.turnTo(task, answeredSince ? task.todo[0] : place.focus);
    this.tasks.refresh();
    return true;
  }

  /** Notes a saved change to a post, and shows it. */
  remember(postId, fields) {
    this.#saved.set(postId, { ...this.#saved.get(postId), ...fields });
    this.view.update(postId, fields);
  }

  /** A post as this page knows it, also after it has left the screen. */
  known(postId) {
    return this.view.posts.get(postId) ?? this.#saved.get(postId);
  }

  /** `undo` reverses what was just done, and is offered as long as `applies()`. */
  onUndo(what, undo, applies = () => true) {
    this.#undoing.push({ what, undo, applies });
  }

  async undo() {
    const entry = this.#undoing.findLast((each) => each.applies());
    if (!entry)
      return this.notice.say("There is nothing to undo. Earlier answers are in your history.");
    await this.leave();
    this.#undoing = this.#undoing.filter((each) => each !== entry);
    await entry.undo();
    this.notice.say(`Took back ${entry.what}.`);
  }

  /** Lets the parts save what they hold for the focused post. */
  async leave() {
    for (const part of this.parts) await part.leave?.();
  }

  async open(postId) {
    await this.leave();
    await this.turnTo(await call("task", { post_id: postId }), postId);
  }

  async turnTo(task, postId) {
    this.tasks.interruptWith(task);
    await this.#showTask(postId);
  }

  /** On to the task's next post, or to the next task. */
  async moveOn(finished = [this.post]) {
    const place = Math.max(0, this.tasks.current.todo.indexOf(this.post.id));
    for (const { id } of finished) this.tasks.finish(id);
    const { todo } = this.tasks.current;
    await (todo.length ? this.#focus(todo[place] ?? todo[0]) : this.#nextTask());
  }

  /** To the thread's next post with 1, or its previous one with -1. */
  async step(by) {
    const { position } = this.post;
    const lies = (post) => post.text && Math.sign(post.position - position) === by;
    const nearest = () => this.view.inOrder[by > 0 ? "find" : "findLast"](lies);
    if (nearest()?.position !== position + by) await this.showMore();
    if (nearest()) await this.#moveTo(nearest().id);
  }

  async showMore() {
    await this.view.load({ around: this.post.id });
    this.view.scrollToFocus();
  }

  async #nextTask() {
    try {
      await this.tasks.next();
    } catch (error) {
      return this.#showEnd("The next post could not be loaded", error.message);
    }
    if (this.tasks.current) await this.#showTask(this.tasks.current.todo[0]);
    else this.#showEnd("Nothing to label right now", NOTHING_LEFT);
  }

  async #showTask(postId) {
    const { stretch, purpose, reason } = this.tasks.current;
    fill(this.reason, reason);
    this.view.show(stretch, purpose);
    await this.#focus(postId);
  }

  #showEnd(title, why) {
    const again = keyButton("", "Look again", () =>
      this.turns.take(() => this.post || this.#nextTask()),
    );
    this.view.show({ total: 0, posts: [] });
    fill(this.view.element, h("div.end", {}, h("h2", {}, title), h("p", {}, why), again));
    fill(this.reason);
    this.#place.set({ entry: this.#entry });
    this.tell("show");
  }

  async #moveTo(postId) {
    await this.leave();
    await this.#focus(postId);
  }

  async #focus(postId) {
    if (!this.view.posts.has(postId)) await this.view.load({ around: postId });
    this.view.focus(postId);
    const { post_id, picked_by, reason } = this.tasks.current;
    const { version } = this.post.own;
    this.#place.set({ entry: this.#entry, post_id, picked_by, reason, focus: postId, version });
    this.tell("show");
    this.view.scrollToFocus();
  }
}
