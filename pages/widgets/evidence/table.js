// A sortable table whose numbers are buttons, with interval bars drawn inside the cells.
// All text comes from users' data, so it is only ever written as text nodes.

const FIRST_ROWS = 20;
const ROOMY_COLUMNS = 4; // a table with more gives up its bars when it is narrow
const LONGEST_UNBROKEN = 22;

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function shown(value, decimals = 0) {
  // A line may break before an interval, but not within it.
  if (typeof value !== "number")
    return value?.replace(/(?<=\d) to (?=[-\d.]+\)$)/, "\u00a0to\u00a0") ?? "–";
  return value.toLocaleString("en", { minimumFractionDigits: decimals });
}

// Every bar in a table is on one scale, which includes zero.
function barDrawer(columns) {
  const bounds = columns.flatMap((column) => column.bars ?? []).flatMap((bar) => bar ?? []);
  const lowest = bounds.reduce((a, b) => Math.min(a, b), 0);
  const range = bounds.reduce((a, b) => Math.max(a, b), 0) - lowest || 1;
  const part = (className, from, to) => {
    const node = element("span", { className });
    node.style.left = `${(100 * (Math.min(from, to) - lowest)) / range}%`;
    node.style.width = `${(100 * Math.abs(to - from)) / range}%`;
    return node;
  };
  return ([value, low, high]) =>
    element(
      "span",
      { className: "plot", ariaHidden: "true" },
      part("zero", 0, 0),
      part("bar", 0, value),
      part("whisker", low, high),
    );
}

function sortKey(column, row) {
  const cell = column.cells[row];
  if (column.bars) return column.bars[row]?.[0] ?? -Infinity;
  return column.numeric ? (cell ?? -Infinity) : (cell ?? "");
}

function orderedRows(columns, view) {
  const rows = [...columns[0].cells.keys()];
  const column = columns.find(({ name }) => name === view.sortedBy);
  if (!column || view.sortAll) return rows;
  const collator = new Intl.Collator("en", { numeric: true });
  return rows.sort((first, second) => {
    const [a, b] = [sortKey(column, first), sortKey(column, second)];
    const order = typeof a === "string" ? collator.compare(a, b) : (a > b) - (a < b);
    return view.descending ? -order : order;
  });
}

function heading(column, view, redraw) {
  const sorted = view.sortedBy === column.name;
  const onclick = () => {
    view.descending = sorted ? !view.descending : Boolean(column.numeric || column.bars);
    view.sortedBy = column.name;
    if (view.sortAll) return view.sortAll([view.sortedBy, view.descending]);
    redraw().querySelector("[aria-sort] button").focus();
  };
  const button = element("button", { onclick, title: column.help ?? "" }, column.name);
  const node = element("th", { scope: "col", className: column.numeric ? "number" : "" }, button);
  if (column.bars) node.colSpan = 2;
  if (sorted) node.ariaSort = view.descending ? "descending" : "ascending";
  return node;
}

function cells(column, row, drawBar, open) {
  const value = column.cells[row];
  const opens = open && column.opens && value !== 0 && value !== null;
  const text = shown(value, column.decimals);
  const content = opens ? element("button", {}, text) : text;
  const className = column.numeric ? "number" : column.bars ? "estimate" : "";
  const nodes = [element("td", { className }, content)];
  nodes[0].classList.toggle("short", text.length <= LONGEST_UNBROKEN);
  if (column.bars) {
    const bar = column.bars[row];
    nodes.push(element("td", { className: "chart" }, bar ? drawBar(bar) : ""));
  }
  for (const node of nodes)
    if (value === 0) node.classList.add("none");
    else if (open) node.onclick = () => open(row, column.name);
  return nodes;
}

export default function ({ data, parentElement, setTriggerValue }) {
  const { columns, names, caption, clickable, order } = data;
  const root = parentElement.querySelector("div.evidence");
  const view = (root.view ??= { sortedBy: null, descending: false, all: false });
  if (order) [view.sortedBy, view.descending] = order;
  view.sortAll = order && ((asked) => setTriggerValue("sorted", asked));
  const drawBar = barDrawer(columns);
  const open = clickable && ((row, column) => setTriggerValue("opened", [names[row], column]));
  root.classList.toggle("clickable", clickable);
  root.classList.toggle("crowded", columns.length > ROOMY_COLUMNS);

  function draw() {
    const rows = orderedRows(columns, view);
    const visible = view.all ? rows : rows.slice(0, FIRST_ROWS);
    const header = element("tr", {}, ...columns.map((column) => heading(column, view, draw)));
    const body = element("tbody");
    for (const row of visible) {
      body.append(element("tr", {}, ...columns.flatMap((c) => cells(c, row, drawBar, open))));
    }
    root.replaceChildren(element("table", { ariaLabel: caption }, element("thead", {}, header), body));
    if (visible.length < rows.length) {
      const onclick = () => {
        view.all = true;
        draw();
      };
      root.append(element("button", { className: "more", onclick }, `Show all ${shown(rows.length)}`));
    }
    return root;
  }
  draw();
}
