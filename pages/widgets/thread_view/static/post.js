// One post: who wrote it, its highlighted text, and its scores and labels.

import { day, h, quoted } from "./dom.js";
import { marksOf } from "./highlights.js";
import { drawText } from "./text.js";

const DEEPEST_INDENT = 5;
export const ANSWER_WORDS = { yes: "Yes", no: "No", unsure: "Unsure", skip: "Skipped" };
const ANSWER_SIGNS = { yes: "✓", no: "✕", unsure: "?", skip: "→", tied: "=" };

/**
 * `screen` says what differs between reading, labelling and review: `spanLabels`, and optionally
 * `words` to find, `actions(post)`, `chips(post)`, `onScore(post, score)` and `onSpan(span)`.
 */
export function drawPost(post, parent, screen) {
  const depth = Math.min(post.depth, DEEPEST_INDENT);
  const chips = [(post.labels ?? []).map(labelChip), screen.chips?.(post)];
  const scores = (post.scores ?? []).map((score) => scoreChip(post, score, screen));
  return h(
    `article.post${depth ? ".reply" : ""}`,
    { "data-post": post.id, style: `--depth: ${depth}` },
    h("header", {}, byline(post, parent)),
    post.text ? drawMarkedText(post, screen) : h("p.muted", {}, "This post has no text."),
    linkList(post.links ?? []),
    h("footer", {}, chips, scores, h("span.actions", {}, screen.actions?.(post))),
  );
}

function byline(post, parent) {
  const name = post.author ?? "Unknown author";
  const standing = "How much of what this member reports is listed, or reported by others too; 1 is average.";
  return [
    post.member
      ? h("a.author", { href: `/members?member=${post.member}` }, name)
      : h("span.author", {}, name),
    parent?.author && post.position !== parent.position + 1 && h("span", {}, `to ${parent.author}`),
    post.created_at != null && h("span", {}, day(post.created_at)),
    post.cluster_name &&
      h("a", { href: `/clusters?cluster=${post.cluster}` }, `cluster: ${post.cluster_name}`),
    post.credibility != null &&
      h("span", { title: standing }, `credibility ${post.credibility.toFixed(2)}`),
    post.thanks != null && h("span", {}, `${post.thanks.toLocaleString("en")} thanks`),
  ];
}

export function drawMarkedText(post, screen) {
  const marked = (post.spans ?? []).filter((span) => span.origin !== "rejected");
  // Where several people marked the same words alike, one underline stands for them all.
  const alike = Map.groupBy(marked, ({ start, end, label }) => `${start} ${end} ${label}`);
  const spans = [...alike.values()].map((group) => spanRange(group, screen));
  return drawText(post, marksOf(post, screen), spans);
}

function spanRange(group, { spanLabels, onSpan }) {
  const [span] = group;
  const known = Object.hasOwn(spanLabels, span.label);
  const concepts = [...new Set(group.map((each) => each.concept).filter(Boolean))];
  const name =
    (known ? spanLabels[span.label].title : span.label) +
    (concepts.length ? `: ${concepts.join(", ")}` : "") +
    (group.length > 1 ? ` ×${group.length}` : "");
  const title = group
    .map((each) => [each.annotator, each.concept].filter(Boolean).join(": "))
    .join("\n");
  const label = onSpan
    ? h(
        "button.span-label",
        { type: "button", title, "data-span": span.id, onclick: () => onSpan(span) },
        name,
      )
    : h("span.span-label", { title }, name);
  return { start: span.start, end: span.end, classes: known ? `label-${span.label}` : "", label };
}

export function linkList(links) {
  const lines = links.map((link) => {
    const elsewhere = link.to_post_id === link.post_id ? "" : " (in another post)";
    return `${quoted(link.from_text)} → ${quoted(link.to_text)}${elsewhere}`;
  });
  return (
    lines.length > 0 &&
    h(
      "ul.links",
      { "aria-label": "Links" },
      [...new Set(lines)].map((line) => h("li", {}, line)),
    )
  );
}

export function answerChip(title, answer, detail = "", tooltip = null) {
  const sign = h("span", { "aria-hidden": "true" }, ANSWER_SIGNS[answer]);
  const word = ANSWER_WORDS[answer]?.toLowerCase() ?? answer;
  return h(`span.chip.answer-${answer}`, { title: tooltip }, sign, `${title}: ${word}${detail}`);
}

/** One person's answers, given by target id, what they were before, and their flag. */
export function answerChips(questions, { answers, earlier }, note) {
  const given = questions.filter(({ id }) => answers[id]);
  const chip = ({ id, title }) => answerChip(title, answers[id], wasBefore(earlier[id]));
  return [given.map(chip), flagChip(note)];
}

export const wasBefore = (answer) => (answer ? ` (was ${answer})` : "");

export function flagChip(note) {
  return note?.flagged && h("span.chip", {}, "⚑ Flagged");
}

function labelChip({ title, answers, outcome, decision }) {
  if (!answers) return h("span.chip", {}, `${title}: hidden until you answer`);
  const given = Object.values(answers);
  const unsettled = given.includes("yes") ? "tied" : "unsure";
  const answer = decision?.answer ?? (outcome === null ? unsettled : outcome ? "yes" : "no");
  const agreeing = given.filter((each) => each === answer).length;
  const votes = given.length > 1 && agreeing ? ` (${agreeing} of ${given.length})` : "";
  const people = Object.entries(answers).map((each) => each.join(": "));
  return answerChip(title, answer, decision ? " (decided)" : votes, people.join("\n"));
}

function scoreChip(post, score, { onScore }) {
  const attributes = {
    type: "button",
    title: `The model's probability, ${score.predicted ? "above" : "below"} its threshold. Click for the sentence behind it.`,
    "aria-pressed": String(post.sentence?.target === score.target),
    onclick: () => onScore(post, score),
  };
  const meter = h("span.meter", { style: `--value: ${score.value}` });
  const text = `${score.title} ${Math.round(score.value * 100)}%`;
  return h(`button.chip.score${score.predicted ? ".predicted" : ""}`, attributes, meter, text);
}
