// The component's entry. Streamlit calls it again whenever its data or the theme changes.

import { h } from "./dom.js";

const SCREENS = {
  reader: "./reader.js",
  workbench: "./workbench.js",
  review: "./review.js",
  check: "./check.js",
};
const running = new WeakMap();

await Promise.all(["thread.css", "highlights.css", "workbench.css", "check.css"].map(addStyles));

function addStyles(name) {
  const href = new URL(name, import.meta.url);
  return new Promise((onload) => {
    document.head.append(h("link", { rel: "stylesheet", href, onload, onerror: onload }));
  });
}

export default function mount({ parentElement, data }) {
  const settings = JSON.stringify(data);
  if (running.get(parentElement)?.settings !== settings) {
    running.get(parentElement)?.stop();
    running.set(parentElement, { settings, stop: start(parentElement, data) });
  }
  return () => {
    running.get(parentElement)?.stop();
    running.delete(parentElement);
  };
}

function start(parent, data) {
  const lifetime = new AbortController();
  const root = h(`div.neat.${data.screen}`, { onclick: followLink });
  parent.append(root);
  import(SCREENS[data.screen])
    .then((screen) => lifetime.signal.aborted || screen.open(root, data, lifetime.signal))
    .catch((error) => root.prepend(h("p.notice.failure", { role: "alert" }, error.message)));
  return () => {
    lifetime.abort();
    root.remove();
  };
}

/** Links within the app change the screen without loading the whole app again. */
function followLink(event) {
  const link = event.target.closest('a[href^="/"]:not([target])');
  if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    navigate(link.getAttribute("href"));
  }
}

/** Streamlit follows the address whenever the browser's history moves. */
function navigate(address) {
  history.pushState({}, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}
