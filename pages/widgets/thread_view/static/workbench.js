// The labelling screen: lays out its parts, binds the keys and keeps the side panel current.

import { Answering } from "./answering.js";
import { call } from "./api.js";
import { Desk } from "./desk.js";
import { h, onKeys } from "./dom.js";
import { legend } from "./highlights.js";
import { NoteBox } from "./note_box.js";
import { SidePanel } from "./side_panel.js";
import { SpanTools } from "./span_tools.js";

const POLL_MS = 1500;
const REORDER_MS = 4000; // in a team the models change all the time
const RENEW_MS = 4 * 60_000;
const AWAY_MS = 15 * 60_000;

export async function open(root, settings, signal) {
  const desk = new Desk(settings, signal);
  const answering = new Answering(desk);
  const spans = new SpanTools(desk, () => root.matches(".show-mentions"), signal);
  const note = new NoteBox(desk);
  const panel = new SidePanel(desk, answering, note);
  desk.parts.push(answering, spans, note, panel);
  desk.follow(await fetchState(settings));
  root.classList.add("show-spans");
  root.append(
    h(
      "div.column",
      {},
      desk.reason,
      legend(root, ["mentions"], () => spans.show()),
      desk.view.scrolling(),
    ),
    panel.element,
    h("div.bar", {}, spans.element, answering.element, desk.notice.element),
  );
  fillWindow(root, signal);
  const giveBack = () => call("give-back").catch(() => {});
  addEventListener("pagehide", giveBack, { signal });
  await desk.start();
  onKeys({ ...answering.keys, ...spans.keys, ...otherKeys(desk, note, panel) }, signal);
  root.dataset.ready = "true";
  if (matchMedia("(max-width: 640px)").matches) root.scrollIntoView();
  await keepCurrent(desk, settings, signal);
  // A change of the queue's options reopens this screen, which then renews the claims itself.
  if (!document.querySelector(".neat.workbench")) giveBack();
}

function otherKeys(desk, note, panel) {
  const { area } = desk.view;
  const scroll = (by) => area.scrollBy({ top: (by * area.clientHeight) / 3, behavior: "smooth" });
  return {
    arrowdown: () => scroll(1),
    arrowup: () => scroll(-1),
    j: () => desk.onPost(() => desk.step(1)),
    k: () => desk.onPost(() => desk.step(-1)),
    t: () => desk.onPost(() => desk.showMore()),
    f: () => note.toggleFlag(),
    m: () => note.edit(),
    g: () => panel.toggle("guideline"),
    h: () => panel.toggle("history"),
    "?": () => panel.toggle("keys"),
  };
}

function fetchState({ options }) {
  return call("state", { options, midnight: new Date().setHours(0, 0, 0, 0) / 1000 });
}

/** Follows the models and the study, and keeps this person's posts reserved while they work. */
async function keepCurrent(desk, settings, signal) {
  let [took, retrainedAt] = [0, 0];
  while (!signal.aborted) {
    await new Promise((resolve) => setTimeout(resolve, Math.min(10_000, POLL_MS + 10 * took)));
    if (document.hidden || signal.aborted) continue;
    const began = performance.now();
    const state = await fetchState(settings).catch(() => null);
    took = state ? performance.now() - began : 0;
    if (!state || signal.aborted) continue;
    if (JSON.stringify(state.models) !== JSON.stringify(desk.state.models))
      retrainedAt = Date.now();
    desk.follow(state);
    const { fetchedAt } = desk.tasks;
    const due = Date.now() - fetchedAt > (retrainedAt > fetchedAt ? REORDER_MS : RENEW_MS);
    if (due && Date.now() - desk.turns.actedAt < AWAY_MS) desk.tasks.refresh();
  }
}

/** The bar stays at the bottom of the window, and the thread scrolls above it. */
function fillWindow(root, signal) {
  const main = root.closest('[data-testid="stMain"]') ?? document.documentElement;
  const measure = () =>
    root.style.setProperty("--top", `${root.getBoundingClientRect().top + main.scrollTop}px`);
  const observer = new ResizeObserver(() => requestAnimationFrame(measure));
  observer.observe(root.closest('[data-testid="stMainBlockContainer"]') ?? main);
  signal.addEventListener("abort", () => observer.disconnect());
  measure();
}
