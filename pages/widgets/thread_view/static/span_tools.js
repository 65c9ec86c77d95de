// Marking, accepting, linking and removing spans. One strip of the bar offers what applies now.

import { call } from "./api.js";
import { fill, h, keyButton, quoted } from "./dom.js";
import { answers } from "./highlights.js";
import { elementsOf, selectedText, slice, snapSelection } from "./text.js";

export class SpanTools {
  element = h("div.span-tools", { role: "group", "aria-label": "Spans" });
  #chosen = null; // the span being edited: {post_id, start, end, label}, since its id can change
  #linking = false;
  #concepts = null;
  #proposals = new Map(); // from words to the concept that they would get, by kind
  #proposing = false;
  #shownFor = null;
  #desk;
  #labels;
  #suggesting;

  constructor(desk, suggesting, signal) {
    const labels = desk.settings.span_labels;
    this.#desk = desk;
    this.#labels = labels;
    this.#suggesting = suggesting;
    const snap = ({ altKey, target }) => altKey || this.element.contains(target) || snapSelection();
    document.addEventListener("mouseup", snap, { signal });
    document.addEventListener("selectionchange", () => this.#followSelection(), { signal });
    const numbered = Object.keys(labels).map((label, index) => [
      index + 1,
      () => this.#label(label),
    ]);
    this.keys = {
      ...Object.fromEntries(numbered),
      a: () => desk.onPost(() => this.#judge("accepted")),
      d: () => desk.onPost(() => this.#judge("rejected")),
      l: () => desk.onPost(() => this.#choose(this.#span, true)),
      w: () => this.element.querySelector("input")?.focus(),
      p: () => desk.onPost(() => this.#offered && this.#change(this.#span.label, this.#offered)),
      0: () => desk.onPost(() => this.#uncode()),
      delete: () => desk.onPost(() => this.#remove()),
      escape: () => {
        getSelection().removeAllRanges();
        this.#choose(null);
      },
    };
  }

  get #span() {
    return this.#chosen && this.#find(this.#chosen);
  }

  #find({ post_id, start, end, label }) {
    const spans = this.#desk.known(post_id)?.spans ?? [];
    return spans.find((span) => span.start === start && span.end === end && span.label === label);
  }

  /** The focused post's first mention that no span of its kind covers, dismissed ones included. */
  get #suggestion() {
    const { post } = this.#desk;
    const isOpen = (mention) =>
      mention.suggests && !post.spans?.some((span) => answers(span, mention, this.#labels));
    return this.#suggesting() ? post?.mentions?.find(isOpen) : undefined;
  }

  /** What these words would stand for under a label, if that is known by now. */
  #proposal(text, label) {
    return this.#proposals.get(text)?.[this.#labels[label]?.kind];
  }

  /** The proposal for the chosen span, if it has no concept. */
  get #offered() {
    const span = this.#span;
    return span && !span.concept && this.#proposal(this.#textOf(span), span.label);
  }

  #textOf(span) {
    return slice(this.#desk.known(span.post_id).text, span);
  }

  /**
   * Marking never waits for this, since the worker may still be starting. One request at a time:
   * a browser has few connections, and saves need them.
   */
  async #propose(text) {
    if (this.#proposing || this.#proposals.has(text)) return;
    this.#proposing = true;
    this.#proposals.set(text, await call("proposals", { wording: text }).catch(() => ({})));
    this.#proposing = false;
    if (!this.element.querySelector("input:focus, :active")) this.show();
  }

  leave() {
    this.#chosen = null;
    this.#linking = false;
  }

  onSpan(span) {
    getSelection().removeAllRanges();
    if (!this.#linking) return this.#choose(span);
    const from = this.#span;
    this.#desk.onPost(() => this.#setLink("link", from, span));
  }

  #choose(span, linking = false) {
    this.#chosen = span;
    this.#linking = Boolean(span) && linking;
    this.show();
  }

  #followSelection() {
    const selected = selectedText();
    if ((selected?.text ?? null) !== this.#shownFor) this.show(selected);
  }

  /** A span gets the concept that its button showed, and none if it showed none. */
  #label(label) {
    const selected = selectedText();
    const { concept } = this.element.querySelector(`[data-label="${label}"]`)?.dataset ?? {};
    const seen = selected?.text === this.#shownFor ? concept : undefined;
    getSelection().removeAllRanges();
    this.#desk.onPost(async () => {
      if (selected)
        return this.#choose(await this.#mark(selected.post, selected, { label, concept: seen }));
      const sameKind = this.#labels[this.#span?.label]?.kind === this.#labels[label].kind;
      return this.#span && this.#change(label, sameKind ? this.#span.concept : null);
    });
  }

  #mayBeUncoded(span) {
    const kind = this.#labels[span?.label]?.kind;
    return kind && kind !== "drug" && span.concept !== this.#desk.settings.uncoded;
  }

  async #uncode() {
    if (this.#mayBeUncoded(this.#span))
      await this.#change(this.#span.label, this.#desk.settings.uncoded);
  }

  async #judge(origin) {
    const mention = this.#suggestion;
    // While the strip shows a span, the key first brings the suggestion back into view.
    if (!mention || this.#span) return this.#choose(null);
    await this.#mark(this.#desk.post, mention, {
      label: mention.suggests,
      concept: mention.concept,
      origin,
    });
    this.#choose(null);
  }

  async #mark(post, { start, end }, fields) {
    const place = { post_id: post.id, start, end, label: fields.label };
    const text = slice(post.text, place);
    const known = this.#find(place);
    if (known && known.origin !== "rejected") return known;
    await this.#save("mark-span", { ...place, ...fields, text }, [post.id]);
    this.#desk.onUndo(`the mark on ${quoted(text)}`, () => this.#erase(place));
    const coded = fields.concept ? ` as ${fields.concept}` : "";
    this.#desk.notice.say(
      fields.origin === "rejected"
        ? `Dismissed ${quoted(text)}.`
        : `Marked ${quoted(text)}${coded}.`,
    );
    return place;
  }

  async #change(label, concept) {
    const old = this.#span;
    const changed = { ...old, label };
    const send = (from, to) =>
      this.#save(
        "change-span",
        { span_id: this.#find(from).id, label: to.label, concept: to.concept },
        this.#postsOf(from),
      );
    await send(old, { label, concept });
    this.#desk.onUndo("the change to a span", () => send(changed, old));
    this.#desk.notice.say("Changed the span.");
    this.#choose(changed);
  }

  async #remove() {
    const span = this.#span;
    if (!span) return;
    const { post_id, start, end, label, concept, origin } = span;
    const text = this.#textOf(span);
    const partners = this.#links(span).map((link) => link.partner);
    await this.#erase(span);
    this.#desk.onUndo(`the removal of ${quoted(text)}`, async () => {
      await this.#save("mark-span", { post_id, start, end, label, concept, origin, text }, [
        post_id,
      ]);
      for (const partner of partners) await this.#sendLink("link", span, partner);
    });
    this.#desk.notice.say(`Removed ${quoted(text)}.`);
  }

  #erase(place) {
    return this.#save("remove-span", { span_id: this.#find(place)?.id ?? 0 }, this.#postsOf(place));
  }

  async #setLink(name, from, to) {
    this.#choose(from);
    await this.#sendLink(name, from, to);
    this.#desk.onUndo("the change to a link", () =>
      this.#sendLink(name === "link" ? "unlink" : "link", from, to),
    );
    this.#desk.notice.say(name === "link" ? "Linked." : "Removed the link.");
  }

  #sendLink(name, from, to) {
    const ends = { first_id: this.#find(from)?.id ?? 0, second_id: this.#find(to)?.id ?? 0 };
    return this.#save(name, ends, [from.post_id, to.post_id]);
  }

  /** A span's links to spans on screen, each with its `partner` and that one's `text`. */
  #links({ id }) {
    const posts = [...this.#desk.view.posts.values()];
    const spans = posts.flatMap((post) => post.spans ?? []);
    const seenFrom = (link) =>
      link.from_span_id === id
        ? [link.to_span_id, link.to_text]
        : [link.from_span_id, link.from_text];
    return posts
      .flatMap((post) => post.links ?? [])
      .filter((link) => link.from_span_id === id || link.to_span_id === id)
      .map(seenFrom)
      .map(([partnerId, text]) => ({ partner: spans.find((span) => span.id === partnerId), text }))
      .filter((link) => link.partner);
  }

  #postsOf(place) {
    return [
      place.post_id,
      ...this.#links(this.#find(place) ?? {}).map((link) => link.partner.post_id),
    ];
  }

  async #save(name, body, postIds) {
    await this.#desk.outbox.send(name, body);
    for (const postId of new Set(postIds)) {
      const { spans, links } = await this.#desk.outbox.send("card", {
        post_id: postId,
        purpose: "blind",
      });
      this.#desk.remember(postId, { spans, links });
    }
    this.show();
  }

  /** Asking for the selection makes the browser lay the page out, so it asks only if there was one. */
  show(selected = this.#shownFor && selectedText()) {
    const { view, post } = this.#desk;
    const [span, suggestion] = [this.#span, this.#suggestion];
    this.#shownFor = selected?.text ?? null;
    for (const element of view.element.querySelectorAll(".pointed"))
      element.classList.remove("pointed");
    let pointed = [];
    if (selected) {
      this.#propose(selected.text);
      fill(this.element, h("strong", {}, quoted(selected.text)), this.#labelButtons(selected));
    } else if (span && view.posts.has(span.post_id)) {
      if (!span.concept) this.#propose(this.#textOf(span));
      pointed = [view.element.querySelector(`[data-span="${span.id}"]`)];
      fill(this.element, this.#linking ? this.#linkPrompt(span) : this.#editor(span));
    } else if (suggestion) {
      pointed = elementsOf(view.elementOf(post.id).querySelector(".text"), suggestion);
      fill(this.element, this.#offer(post, suggestion));
    } else
      fill(
        this.element,
        post && h("span.muted.hint", {}, "To mark a span, select its words before you answer."),
      );
    for (const element of pointed) element?.classList.add("pointed");
  }

  /** For selected words, each with its proposal; for a span, with its label pressed. */
  #labelButtons({ text, label: current }) {
    return Object.entries(this.#labels).map(([label, { title }], index) => {
      const concept = this.#proposal(text, label);
      const caption = [title, concept && h("span.concept", {}, `: ${concept}`)];
      return keyButton(String(index + 1), caption, () => this.#label(label), {
        "aria-pressed": String(label === current),
        "data-label": label,
        "data-concept": concept,
      });
    });
  }

  #offer(post, mention) {
    const text = slice(post.text, mention);
    const concept = mention.concept === text.toLowerCase() ? "" : `: ${mention.concept}`;
    return [
      h(
        "span",
        {},
        "Suggested: ",
        h("strong", {}, quoted(text)),
        ` ${this.#labels[mention.suggests].title}${concept}`,
      ),
      keyButton("A", "Accept", this.keys.a),
      keyButton("D", "Dismiss", this.keys.d),
    ];
  }

  #linkPrompt(span) {
    const text = quoted(this.#textOf(span));
    return [
      h("span", {}, `Click the label of the span that ${text} goes with.`),
      keyButton("Esc", "Cancel", this.keys.escape),
    ];
  }

  #editor(span) {
    const unlink = ({ partner, text }) =>
      keyButton("", `Unlink ${quoted(text, 20)}`, () =>
        this.#desk.onPost(() => this.#setLink("unlink", span, partner)),
      );
    return [
      this.#labelButtons(span),
      Object.hasOwn(this.#labels, span.label) && this.#conceptField(span),
      this.#offered && keyButton("P", `Use “${this.#offered}”`, this.keys.p),
      this.#mayBeUncoded(span) &&
        keyButton("0", "Uncoded", this.keys[0], { title: "No term of the vocabulary fits" }),
      keyButton("L", "Link", this.keys.l),
      this.#links(span).map(unlink),
      keyButton("Del", "Remove", this.keys.delete),
      keyButton("Esc", "Done", this.keys.escape),
    ];
  }

  #conceptField(span) {
    const list = h("datalist", { id: "neat-concepts" });
    const onfocus = async ({ target }) => {
      target.select();
      this.#concepts ??= await call("concepts").catch(() => null);
      fill(
        list,
        (this.#concepts?.[this.#labels[span.label].kind] ?? []).map((value) =>
          h("option", { value }),
        ),
      );
    };
    const onchange = ({ target }) =>
      this.#desk.onPost(() => this.#span && this.#change(span.label, target.value));
    const onkeydown = ({ key, target }) => {
      if (key === "Escape") target.value = span.concept ?? "";
      if (["Enter", "Escape"].includes(key)) target.blur();
    };
    const name = "What it stands for";
    const attributes = {
      type: "text",
      list: list.id,
      value: span.concept,
      placeholder: `${name} (W)`,
      "aria-label": name,
    };
    return [h("input", { ...attributes, onfocus, onchange, onkeydown }), list];
  }
}
