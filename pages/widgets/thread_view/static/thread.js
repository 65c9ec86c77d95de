// A thread, of which only some posts need be loaded. A button stands in for each gap.

import { call } from "./api.js";
import { counted, h } from "./dom.js";
import { drawPost } from "./post.js";

const STRETCH = 60;
const MARGIN = 4;

export class ThreadView {
  element = h("div.thread");
  posts = new Map();
  #elements = new Map();
  #screen;

  /** Besides what `drawPost` needs, `screen` may have `prepare(post)` and `onLoaded()`. */
  constructor(screen) {
    this.#screen = { onScore: (post, score) => this.explain(post.id, score.target), ...screen };
  }

  show(stretch, purpose = "read") {
    Object.assign(this, { id: stretch.thread_id, total: stretch.total, purpose, focused: null });
    this.posts = new Map();
    this.#elements.clear();
    this.element.replaceChildren();
    this.#add(stretch.posts);
  }

  /** `which` is {start, count} or {around}. */
  async load(which) {
    const posts = this.posts;
    const stretch = await call("stretch", { thread_id: this.id, purpose: this.purpose, ...which });
    if (posts === this.posts) this.#add(stretch.posts);
  }

  get inOrder() {
    return [...this.posts.values()].sort((a, b) => a.position - b.position);
  }

  elementOf(postId) {
    return this.#elements.get(postId);
  }

  /** Changes a post's fields, if it is on screen, and draws it again. */
  update(postId, fields = {}) {
    if (!this.posts.has(postId)) return;
    const old = this.#elements.get(postId);
    old.replaceWith(this.#draw(Object.assign(this.posts.get(postId), fields)));
  }

  focus(postId) {
    this.#elements.get(this.focused)?.removeAttribute("aria-current");
    this.#elements.get(postId)?.setAttribute("aria-current", "true");
    this.focused = postId;
  }

  /** Wraps the thread in an area that scrolls by itself. */
  scrolling() {
    const region = { role: "region", "aria-label": "The post in its thread", tabindex: 0 };
    return (this.area = h("div.reading", region, this.element));
  }

  /** As much of the focused post as fits, and above it some of what precedes it. */
  scrollToFocus() {
    if (!this.area || !this.focused) return;
    const [post, height] = [this.elementOf(this.focused), this.area.clientHeight];
    const above = Math.min(height * 0.6, height - post.offsetHeight - MARGIN);
    this.area.scrollTop = post.offsetTop - Math.max(MARGIN, above);
  }

  /** Shows the sentence behind a score, or hides it if it is showing. */
  async explain(postId, target) {
    if (this.posts.get(postId).sentence?.target === target)
      return this.update(postId, { sentence: null });
    const remark = h("p.muted", { role: "status" }, "Looking for the sentence…");
    this.update(postId);
    this.elementOf(postId).append(remark);
    try {
      const found = await call("sentence", { target, post_id: postId });
      if (found) this.update(postId, { sentence: { target, start: found[0], end: found[1] } });
      else remark.textContent = "The model points to no sentence in this post.";
    } catch (error) {
      remark.textContent = error.message;
    }
  }

  #draw(post) {
    const element = drawPost(post, this.posts.get(post.parent), this.#screen);
    if (post.id === this.focused) element.setAttribute("aria-current", "true");
    this.#elements.set(post.id, element);
    return element;
  }

  /** Posts that are on screen stay in place, and so does the reader's position. */
  #add(loaded) {
    const added = loaded.filter((post) => !this.posts.has(post.id));
    for (const post of added) this.posts.set(post.id, this.#screen.prepare?.(post) ?? post);
    for (const gap of this.element.querySelectorAll(".gap")) gap.remove();
    let [previous, expected] = [null, 0];
    for (const post of this.inOrder) {
      const element = this.#elements.get(post.id) ?? this.#draw(post);
      if (!element.parentNode) previous ? previous.after(element) : this.element.prepend(element);
      if (post.position > expected) element.before(this.#gap(expected, post.position));
      [previous, expected] = [element, post.position + 1];
    }
    if (expected < this.total) this.element.append(this.#gap(expected, this.total));
    this.#screen.onLoaded?.();
  }

  #gap(from, to) {
    const count = Math.min(to - from, STRETCH);
    const later = to === this.total;
    const onclick = () => {
      gap.textContent = "Loading…";
      this.load({ start: later ? from : to - count, count }).catch((error) => {
        gap.textContent = `${error.message} Try again`;
      });
    };
    const noun = `${later ? "later" : "earlier"} post`;
    const text =
      count < to - from
        ? `Show ${count} of ${counted(to - from, noun)}`
        : `Show ${counted(count, noun)}`;
    const gap = h(`button.gap${later ? ".last" : ""}`, { type: "button", onclick }, text);
    return gap;
  }
}
