// Posts under review, one at a time: the thread, everybody's work side by side, and the decision.
// It moves between posts without a rerun, so that no key is typed into a gap.

import { call } from "./api.js";
import { ANSWER_KEYS, Notice, once, questionGroup } from "./controls.js";
import { fill, h, keyButton, onKeys, stored } from "./dom.js";
import { legend } from "./highlights.js";
import { answerChip, drawMarkedText, flagChip, linkList } from "./post.js";
import { ThreadView } from "./thread.js";
import { Turns } from "./turns.js";

// The request that takes a post off each list.
const CLOSED_BY = { disagreed: "decide", unsure: "decide", flagged: "close-flags" };

export async function open(root, settings, signal) {
  const review = new Review(settings, signal);
  await review.move((ids) => atOrAfter(ids, settings.post ?? 0));
  root.append(
    h("div.column", {}, legend(root, ["mentions"]), review.view.scrolling()),
    h(
      "div.verdicts",
      {},
      review.navigation,
      review.decisions,
      review.notice.element,
      review.people,
    ),
  );
  review.view.scrollToFocus();
  onKeys(review.keys, signal);
  root.dataset.ready = "true";
}

/** The post may have left the list meanwhile. Then it is the next one, or the first. */
const atOrAfter = (ids, postId) => ids.find((id) => id >= postId) ?? ids[0];

class Review {
  notice = new Notice();
  navigation = h("div.navigation");
  decisions = h("div.decisions");
  people = h("div.people.show-spans");
  #turns = new Turns(this.notice);
  #ids = [];
  #active = 0; // the question that the keys apply to
  #undoing = [];
  #drafts; // reasons that are typed but not saved, by post and target
  #rows;
  #others = h("div.row");
  #settings;
  #signal;

  constructor(settings, signal) {
    [this.#settings, this.#signal] = [settings, signal];
    this.view = new ThreadView({ spanLabels: settings.span_labels });
    this.#drafts = stored(sessionStorage, `neat-reasons-${settings.owner}`);
    this.#rows = settings.targets.map((target, index) => this.#row(target, index));
    const rows = this.#rows.map((row) => row.element);
    fill(this.decisions, h("h2", {}, "Decision"), rows, this.#others);
    const onPost = (action) => () => this.#onPost(action);
    const decide = ([key, answer]) => [key.toLowerCase(), onPost(() => this.#decide(answer))];
    const deciding = {
      ...Object.fromEntries(Object.entries(ANSWER_KEYS).map(decide)),
      arrowleft: onPost(() => this.#activate(this.#active - 1)),
      arrowright: onPost(() => this.#activate(this.#active + 1)),
      f: onPost(() => this.#closeFlags()),
      m: () => this.#rows[this.#active].reason.focus(),
      z: () => this.#turns.take(() => this.#undo()),
    };
    this.keys = {
      j: onPost(() => this.#step(1)),
      k: onPost(() => this.#step(-1)),
      ...(settings.may_decide && deciding),
    };
  }

  get #post() {
    return this.view.posts.get(this.view.focused);
  }

  #onPost(action) {
    this.#turns.take(() => this.#post && action());
  }

  #labelOf(index) {
    return this.#post?.labels?.find((label) => label.target === this.#settings.targets[index].name);
  }

  /** The first target on which people differ or are unsure, and that has no decision; else -1. */
  get #undecided() {
    return this.#rows.findIndex((_, index) => {
      const { answers = {}, decision } = this.#labelOf(index) ?? {};
      const given = new Set(Object.values(answers));
      return !decision && (given.size > 1 || given.has("unsure"));
    });
  }

  /** Shows the post that `choose` picks from the list as it is now, colleagues' work included. */
  async move(choose) {
    this.#ids = (await call("cases", { kind: this.#settings.kind })).post_ids;
    const postId = choose(this.#ids);
    await this.#load(postId);
    this.#activate(Math.max(0, this.#undecided));
    if (this.#signal.aborted) return;
    const address = new URL(location);
    postId ? address.searchParams.set("post", postId) : address.searchParams.delete("post");
    history.replaceState({}, "", address);
  }

  #neighbour(ids, by) {
    return ids[by > 0 ? "find" : "findLast"]((id) => Math.sign(id - this.#post?.id) === by);
  }

  async #step(by) {
    this.notice.say("");
    await this.move((ids) => this.#neighbour(ids, by) ?? this.#post.id);
  }

  async #load(postId) {
    this.view.show(postId ? await call("context", { post_id: postId }) : { total: 0, posts: [] });
    this.view.focus(postId);
    if (postId) this.view.scrollToFocus();
    else fill(this.view.element, h("div.end", {}, h("h2", {}, "Nothing is left on this list")));
    fill(this.people, postId && peopleSideBySide(this.#post, this.#settings.span_labels));
    this.decisions.hidden = !postId;
    this.#showNavigation();
    this.#activate(this.#active);
  }

  #showNavigation() {
    const [ids, { may_decide }] = [this.#ids, this.#settings];
    const place = ids.indexOf(this.#post?.id) + 1;
    const total = ids.length.toLocaleString("en");
    const step = (key, label, by) =>
      keyButton(key, label, this.keys[key.toLowerCase()], { disabled: !this.#neighbour(ids, by) });
    fill(
      this.navigation,
      h("strong", {}, place ? `Post ${place.toLocaleString("en")} of ${total}` : `${total} left`),
      may_decide && keyButton("Z", "Undo", this.keys.z, { disabled: !this.#undoing.length }),
      step("K", "Previous", -1),
      step("J", "Next", 1),
    );
    const flagged = this.#post?.notes?.some((note) => note.flagged);
    const changes = `/study?view=changes&post=${this.#post?.id}`;
    fill(
      this.#others,
      may_decide && flagged && keyButton("F", "Close the flag", once(this.keys.f)),
      may_decide
        ? h("a", { href: changes }, "Who changed what on this post")
        : h("p.muted", {}, "Admins decide."),
    );
  }

  #activate(index) {
    this.#active = (index + this.#rows.length) % this.#rows.length;
    this.#rows.forEach((row, place) => row.show(this.#labelOf(place)?.decision));
  }

  /** One target's buttons and reason. They outlast a change of post, and so does the focus. */
  #row({ title }, index) {
    const made = (decision) => h("span.muted", {}, `By ${decision.annotator}`);
    const element = h("div.row");
    if (!this.#settings.may_decide) {
      const parts = (each) => [answerChip(title, each.answer), made(each), each.note];
      return { element, show: (decision) => fill(element, decision && parts(decision)) };
    }
    const decide = (answer) => this.#onPost(() => this.#decide(answer, index));
    const group = questionGroup(title, decide);
    const reason = h("input", {
      type: "text",
      maxlength: 5000,
      placeholder: "Reason (M)",
      "aria-label": `Reason for the decision on ${title}`,
      oninput: () => this.#setDraft(index, reason.value),
      onblur: () => this.#onPost(() => this.#saveReason(index)),
      onkeydown: ({ key, isComposing }) =>
        ["Enter", "Escape"].includes(key) && !isComposing && reason.blur(),
    });
    const state = h("span.row");
    const takeBack = () => decide(null);
    const show = (decision) => {
      group.show(decision?.answer, index === this.#active);
      reason.value = this.#draft(index) ?? decision?.note ?? "";
      fill(state, decision && [made(decision), keyButton("", "Take back", takeBack)]);
    };
    return { element: fill(element, group.element, reason, state), reason, show };
  }

  #place(index) {
    return `${this.#post?.id} ${this.#settings.targets[index].name}`;
  }

  #draft(index) {
    return this.#drafts.get()?.[this.#place(index)];
  }

  #setDraft(index, text) {
    this.#drafts.set({ ...this.#drafts.get(), [this.#place(index)]: text });
  }

  async #saveReason(index) {
    const { decision } = this.#labelOf(index) ?? {};
    if (!decision || (this.#draft(index) ?? decision.note).trim() === decision.note) return;
    await this.#store(decision.answer, index);
    this.notice.say("Saved the reason.");
  }

  async #decide(answer, index = this.#active) {
    await this.#store(answer, index);
    const { title } = this.#settings.targets[index];
    this.notice.say(answer ? `Decided ${answer} on “${title}”.` : "Took the decision back.");
    const open = this.#undecided;
    if (open < 0 && CLOSED_BY[this.#settings.kind] === "decide") await this.#moveOn();
    else this.#activate(open < 0 ? index : open);
  }

  async #store(answer, index) {
    const [post_id, before] = [this.#post.id, this.#labelOf(index)?.decision];
    const [target, note] = [this.#settings.targets[index].name, this.#rows[index].reason.value];
    await this.#save("decide", { post_id, target, answer, note, seen: before?.id ?? 0 }, () => {
      if (this.#draft(index) === note) this.#setDraft(index, undefined);
    });
    const after = this.#labelOf(index)?.decision;
    if (after?.id === before?.id) return;
    this.#onUndo("your last decision", index, async () => {
      const now = this.#labelOf(index)?.decision;
      if (now?.answer !== after?.answer || now?.note !== after?.note)
        throw new Error("Not undone: somebody has changed this decision since.");
      const earlier = { answer: before?.answer ?? null, note: before?.note ?? "" };
      await call("decide", { post_id, target, ...earlier, seen: now?.id ?? 0 });
      // A slip of the finger should not cost the reason.
      if (!before && note) this.#setDraft(index, note);
    });
  }

  async #closeFlags() {
    const post_id = this.#post.id;
    const note_ids = await this.#save("close-flags", { post_id });
    if (!note_ids.length) return;
    const reopen = () => call("reopen-flags", { post_id, note_ids });
    this.#onUndo("the closing of the flag", this.#active, reopen);
    this.notice.say("Closed the flag.");
    if (CLOSED_BY[this.#settings.kind] === "close-flags") await this.#moveOn();
  }

  #moveOn() {
    return this.move((ids) => atOrAfter(ids, this.#post.id + 1));
  }

  /** Shows the post as it is stored afterwards, also if a colleague was quicker. */
  async #save(name, fields, onSaved = () => {}) {
    const reply = await call(name, fields).catch(async (error) => {
      await this.#load(fields.post_id).catch(() => {});
      throw new Error(`Not saved. ${error.message}`);
    });
    onSaved();
    await this.#load(fields.post_id);
    return reply;
  }

  /** `reverse` runs with this post on screen again. */
  #onUndo(what, index, reverse) {
    this.#undoing.push({ what, index, reverse, postId: this.#post.id });
    this.#showNavigation();
  }

  async #undo() {
    if (!this.#undoing.length) return this.notice.say("There is nothing to undo.");
    const { what, index, reverse, postId } = this.#undoing.pop();
    await this.#load(postId);
    await reverse();
    await this.move(() => postId);
    this.#activate(index);
    this.notice.say(`Took back ${what}.`);
  }
}

function peopleSideBySide(post, spanLabels) {
  const { labels = [], spans = [], links = [], notes = [] } = post;
  const answering = labels.flatMap((label) => Object.keys(label.answers ?? {}));
  const names = new Set([...answering, ...[...spans, ...notes].map((mark) => mark.annotator)]);
  const anySpans = spans.some((span) => span.origin !== "rejected");
  return [...names].sort().map((name) => {
    const theirs = (marks) => marks.filter((mark) => mark.annotator === name);
    const [note] = theirs(notes);
    const answered = labels.filter(({ answers = {} }) => Object.hasOwn(answers, name));
    const chips = answered.map(({ title, answers }) => answerChip(title, answers[name]));
    const marked = { ...post, mentions: [], sentence: null, spans: theirs(spans) };
    return h(
      "section.person",
      {},
      h("h2", {}, name),
      h("div.chips", {}, chips, flagChip(note)),
      note?.text && h("blockquote", {}, note.text),
      anySpans && drawMarkedText(marked, { spanLabels }),
      linkList(theirs(links)),
    );
  });
}
