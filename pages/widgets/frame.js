// Makes the browser's history behave on every screen: one action is one entry, a new view
// opens at its top, and a view that somebody returns to opens where they left it.

const RESTORE_MS = 2000; // parts of a screen arrive after its script has ended
const PAUSE_MS = 1500;
const app = document.querySelector('[data-testid="stApp"]');
const main = () => document.querySelector('[data-testid="stMain"]');
const heading = () => main()?.querySelector("h1")?.textContent;
const run = () => app.querySelector("[data-run]")?.dataset.run;
const parameter = (name) => new URLSearchParams(location.search).get(name);

const scrolled = new Map(); // how far down each address was left
let acted = false; // since the address last changed
let restoring = 0;
let lastActive = performance.now();
let shown = view();
let drawnRun = run();
let arriving = null; // from a change of address until its screen is drawn: {back}

function view() {
  const sorted = new URLSearchParams(location.search);
  sorted.sort();
  const address = `${location.pathname}?${sorted}`;
  return { address, heading: heading(), page: parameter("page") };
}

function leave(back) {
  if (!arriving) scrolled.set(shown.address, main()?.scrollTop ?? 0);
  [arriving, acted, restoring] = [{ back }, false, 0];
}

// Streamlit adds an entry for each parameter that a script sets, and one more for the screen.
const push = history.pushState.bind(history);
history.pushState = (state, title, address) => {
  const change = acted ? push : history.replaceState.bind(history);
  leave(false);
  change(state, title, address);
};
addEventListener("popstate", (event) => leave(event.isTrusted));

for (const name of ["pointerdown", "keydown", "click"])
  addEventListener(name, () => ([acted, restoring, lastActive] = [true, 0, performance.now()]), true);
addEventListener("wheel", () => (restoring = 0), { passive: true });
// The menu starts a screen afresh.
addEventListener("click", ({ target }) => {
  if (target.closest?.('[data-testid="stSidebar"] a')) scrolled.delete(addressOf(target));
});

function addressOf(target) {
  return `${new URL(target.closest("a").href).pathname}?`;
}

// A busy browser gets the start and the end of a short run at once, and the state never changes.
new MutationObserver((changes) => {
  if (app.dataset.testScriptState !== "notRunning") return;
  if (run() === drawnRun && !changes.some(({ type }) => type === "attributes")) return;
  drawnRun = run();
  const [before, arrived] = [shown, arriving];
  [shown, arriving] = [view(), null];
  if (!arrived) return;
  const another = shown.heading !== before.heading;
  if ((arrived.back || another) && scrolled.has(shown.address))
    return restore(scrolled.get(shown.address));
  const turned = shown.page !== before.page;
  const drawer = document.querySelector('[data-testid="stDialog"] [class*="st-key-hits"]');
  if (drawer) {
    for (let box = drawer; turned && box !== document.body; box = box.parentElement)
      box.scrollTop = 0;
    // The thread view scrolls to a linked post by itself.
  } else if ((another || turned) && !parameter("post")) main().scrollTop = 0;
}).observe(app, { attributeFilter: ["data-test-script-state"], childList: true, subtree: true });

// Plotly takes half a second to start, so that happens in a pause, unless somebody is labelling.
const pauses = setInterval(() => {
  const busy = app.dataset.testScriptState !== "notRunning" || document.querySelector(".neat");
  if (busy) lastActive = performance.now();
  if (performance.now() - lastActive < PAUSE_MS) return;
  clearInterval(pauses);
  import("/charts.js");
}, PAUSE_MS / 5);

function restore(top) {
  const until = (restoring = performance.now() + (top && RESTORE_MS));
  const hold = () => {
    if (restoring !== until) return;
    main().scrollTop = top;
    if (performance.now() < until) requestAnimationFrame(hold);
  };
  hold();
}
