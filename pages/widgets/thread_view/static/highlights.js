// The highlight layers: what each one marks in a post, and the legend that switches them.

import { h, stored } from "./dom.js";
import { matches } from "./text.js";

export function marksOf(post, { words: searchWords = [], spanLabels }) {
  const as = (classes, title) => (range) => ({ ...range, classes, title });
  const dismissed = (post.spans ?? []).filter((span) => span.origin === "rejected");
  const stands = (mention) =>
    mention.confirmed || !dismissed.some((span) => answers(span, mention, spanLabels));
  return [
    ...(post.title_length ? [{ start: 0, end: post.title_length, classes: "title" }] : []),
    ...matches(post.text, /^>.*/gm).map(as("quote")),
    ...searchMatches(post.text, searchWords).map(as("found")),
    ...(post.sentence ? [as("sentence", "The sentence behind the score")(post.sentence)] : []),
    ...(post.attention ?? []).map(attentionMark),
    ...(post.mentions ?? []).filter(stands).map(mentionMark),
  ];
}

/** Whether a person's span is their word on this mention. */
export function answers(span, mention, spanLabels) {
  const overlap = span.start < mention.end && mention.start < span.end;
  return overlap && spanLabels[span.label]?.kind === mention.kind;
}

function searchMatches(text, words) {
  if (!words.length) return [];
  // The search finds other forms of a word too, so its ending is left open.
  const stems = words.map((word) =>
    word.replace(/[^\p{L}\p{N}\p{M}]/gu, "").replace(/(?<=.{4})(e?s|ed|ing)$/, ""),
  );
  const patterns = stems.map((stem) => (stem.length > 3 ? String.raw`${stem}\p{L}*` : stem));
  const edge = String.raw`[\p{L}\p{N}]`;
  return matches(text, new RegExp(`(?<!${edge})(${patterns.join("|")})(?!${edge})`, "giu"));
}

function attentionMark({ start, end, strength }) {
  return { start, end, weight: strength, title: "NEAT attends to this", classes: "attention" };
}

function mentionMark({ start, end, kind, strength, tag, explanation }) {
  return { start, end, title: explanation, tag, classes: `mention ${kind} ${strength}` };
}

const sample = (classes, text, title) => h("span", { class: classes, title }, text);

const LAYERS = {
  mentions: () => [
    "Found",
    sample("mention effect", "side effect", "A clear report. Its tag names the suspected drugs."),
    sample("mention effect likely", "likely one", "A report of which NEAT is less sure."),
    sample("mention drug", "drug"),
    sample("mention coping", "coping"),
    sample("mention effect uncounted", "not counted", "Its tag says why."),
  ],
  attention: () => [sample("attention", "NEAT's attention")],
  spans: () => [sample("lane-sample", "People's spans")],
};

/** Checkboxes for these layers. They show a layer by a class on `root`, and are remembered. */
export function legend(root, layers, onChange = () => {}) {
  const toggles = layers.map((layer) => {
    const choice = stored(localStorage, `neat-layer-${root.classList[1]}-${layer}`);
    const shown = root.classList.toggle(`show-${layer}`, choice.get() ?? true);
    const onchange = ({ target }) => {
      choice.set(root.classList.toggle(`show-${layer}`, target.checked));
      onChange(layer);
    };
    const [name, ...samples] = LAYERS[layer]();
    const box = h("input", { type: "checkbox", checked: shown, onchange });
    return h("span.layer", {}, h("label", {}, box, name), samples);
  });
  const classes = "div.legend.show-mentions.show-attention";
  return h(classes, { role: "group", "aria-label": "Highlights" }, toggles);
}
