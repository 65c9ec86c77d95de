// Building elements. Strings only ever become text nodes, so a post can never turn into markup.

const TYPING = "textarea, select, input:not([type=checkbox], [type=radio]), [role=dialog]";
const CLOSED_DROPDOWN = "select, [role=combobox]:not([aria-expanded=true])";
const USES_ARROWS = "input, [role=radio], [role=slider], [role=tab]";
const OPEN = "[role=dialog], [role=menu], [role=listbox]";

/** `h("a.link.small", {href}, "text")`. Children that are null, false or "" are left out. */
export function h(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (value != null && value !== false)
      element.setAttribute(key, value === true ? "" : value);
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

/** A button with its key printed on it. Pressing it keeps any selected words selected. */
export function keyButton(key, label, onclick, attributes = {}) {
  const onmousedown = (event) => {
    event.preventDefault();
    if (document.activeElement.matches(TYPING)) document.activeElement.blur();
  };
  const hint = key && h("kbd", { "aria-hidden": "true" }, key);
  const shortcut = { Del: "Delete", Esc: "Escape" }[key] ?? key;
  const all = {
    type: "button",
    "aria-keyshortcuts": shortcut,
    onclick,
    onmousedown,
    ...attributes,
  };
  return h("button.key", all, hint, h("span", {}, label));
}

const NUMBER = new Intl.NumberFormat("en");

export function counted(count, noun) {
  return `${NUMBER.format(count)} ${noun}${count === 1 ? "" : "s"}`;
}

const DAY = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });

export function day(seconds) {
  return DAY.format(seconds * 1000);
}

const MOMENT = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

/** In the reader's own time zone. */
export function moment(seconds) {
  return MOMENT.format(seconds * 1000);
}

export function asQuestion(title) {
  return /[?？؟]$/.test(title) ? title : `${title}?`;
}

export function quoted(text, length = 40) {
  const characters = [...text.replace(/\s+/g, " ")];
  return `“${characters.slice(0, length).join("")}${characters.length > length ? "…" : ""}”`;
}

/** Calls `actions[key]`, as in "y" or "shift+x", unless somebody is typing or holding the key. */
export function onKeys(actions, signal) {
  let tabbed = false;
  const listener = (event) => {
    const key = event.key?.toLowerCase();
    tabbed ||= key === "tab";
    const action = (event.shiftKey && actions[`shift+${key}`]) || actions[key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    if (needsKey(event.target, key, tabbed)) return;
    event.preventDefault();
    event.stopPropagation();
    // Enter must not press, much later, whatever was clicked last.
    if (!event.target.closest(".neat")) event.target.blur();
    if (!event.repeat) action();
  };
  document.addEventListener("keydown", listener, { signal, capture: true });
  document.addEventListener("pointerdown", () => (tabbed = false), { signal, capture: true });
}

/** A control keeps the focus after a click, but its arrows only if it was reached with Tab. */
function needsKey(control, key, tabbed) {
  if (control.closest(OPEN)) return true;
  if (control.matches(CLOSED_DROPDOWN)) return tabbed;
  if (control.matches(TYPING)) return true;
  if (key === "enter") return control.matches("a, button, input, summary");
  return tabbed && key.startsWith("arrow") && control.matches(USES_ARROWS);
}

/** A value kept in the browser under one name. */
export function stored(storage, name) {
  return {
    get: () => JSON.parse(storage.getItem(name)),
    set: (value) => storage.setItem(name, JSON.stringify(value)),
  };
}
