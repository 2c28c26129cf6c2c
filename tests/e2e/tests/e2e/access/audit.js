// Judges what the window shows now. Each check gives its faults as sentences.

const RULES = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"];
const CONTROLS = "a[href], button, input, select, textarea, summary, [tabindex='0'], [contenteditable=true]";
/** Tab stops once in each of these, and the arrow keys do the rest. */
const GROUPS = "[role=grid], [role=tablist], [role=radiogroup], [role=listbox], [role=tree], [role=toolbar]";
/** What has two dimensions by nature, and so may scroll sideways. */
const WIDE = "table, [role=grid], [role=tablist], pre, .lane, .tab, .heatmap, .cm-content";

const frame = () => new Promise(requestAnimationFrame);
const all = (within, selector) => [...within.querySelectorAll(selector)];
const box = (element) => element.getBoundingClientRect();
/** Dialogs, popovers and menus, with the foremost last. */
const layers = () => all(document, "dialog[open], .floating");
const front = () => layers().at(-1) ?? document.body;
const isShown = (element) =>
  element.checkVisibility({ visibilityProperty: true }) &&
  !element.closest(".unseen, #recharts_measurement_span, [inert], details:not([open]) > :not(summary)");

function named(element) {
  const words = (element.ariaLabel ?? element.textContent).trim().slice(0, 40);
  return `${[element.localName, ...element.classList].join(".")} “${words}”`;
}

function* upFrom(element) {
  for (let at = element; at; at = at.parentElement) yield at;
}

// Commands reach the host by `fetch`, and a screen's code comes by a `link`.
let asked = 0;
let changed = true;
function awaited(answer) {
  asked++;
  return answer.finally(() => {
    asked--;
    changed = true;
  });
}
const send = window.fetch;
window.fetch = (...request) => awaited(send(...request));
new MutationObserver((changes) => {
  changed = true;
  for (const node of changes.flatMap(({ addedNodes }) => [...addedNodes]))
    if (node.rel === "modulepreload") awaited(import(node.href));
}).observe(document, { childList: true, subtree: true });

async function isSettled() {
  changed = false;
  await frame();
  await frame();
  const isFinite = (animation) => animation.effect.getTiming().iterations < Infinity;
  for (const animation of document.getAnimations().filter(isFinite)) animation.finish();
  return !changed && !asked && !document.querySelector(".loading") && !!document.querySelector("main > *");
}

/** The frame around a screen is judged once for each surface, panel and size. */
const FRAME_MARKS = ".sidebar nav, .beside, .rail [aria-current]";
const judgedFrames = new Set();
const frameName = () => [innerWidth, ...all(document, FRAME_MARKS).map((it) => it.ariaLabel ?? it.title)].join();
const isFrameNew = () => front() === document.body && !judgedFrames.has(frameName());

async function violations() {
  const exclude = isFrameNew() ? [] : [".rail", ".sidebar", ".beside", ".status-bar"];
  const options = { runOnly: RULES, resultTypes: ["violations"], preload: false, selectors: false, elementRef: true };
  const { violations } = await axe.run({ exclude }, options);
  return violations.flatMap(({ id, nodes }) =>
    nodes.map(({ element, any, all, none }) => `${id}: ${named(element)}: ${[...any, ...all, ...none][0]?.message}`),
  );
}

/** What hides a part of this element that no scrolling brings into view. An ellipsis is no accident, and passes. */
function cutter(element, styleOf) {
  for (const [overflow, from, to, size] of [
    ["overflowX", "left", "right", innerWidth],
    ["overflowY", "top", "bottom", innerHeight],
  ]) {
    let part = box(element);
    const sticksOut = (start, end) => part[from] < start - 1.5 || part[to] > end + 1.5;
    for (const around of upFrom(element)) {
      const style = styleOf(around);
      const shortens = style.textOverflow === "ellipsis" || style.webkitLineClamp !== "none";
      if (around !== element && style[overflow] !== "visible") {
        // What is folded away until its row has the focus is judged by the walk.
        if (around.matches(".on-hover")) return;
        if (shortens || /auto|scroll/.test(style[overflow])) part = box(around);
        else if (sticksOut(box(around)[from], box(around)[to])) return named(around).split(" ")[0];
      }
      if (style.position === "fixed") break;
    }
    if (sticksOut(0, size)) return "the window";
  }
}

function misfits() {
  const styles = new Map();
  const styleOf = (element) => styles.get(element) ?? styles.set(element, getComputedStyle(element)).get(element);
  const hasWords = (element) => [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
  const shown = all(front(), "*").filter((element) => box(element).width > 1 && isShown(element));
  const sideways = [front(), ...shown].filter((element) => {
    if (element.scrollWidth <= element.clientWidth + 1) return false;
    if (element.matches("main, dialog, .beside")) return true;
    const mayScroll = element.matches(`${WIDE}, input`) || element.querySelector(WIDE);
    return /auto|scroll/.test(styleOf(element).overflowX) && !mayScroll;
  });
  const cut = shown
    .filter((element) => element.matches(CONTROLS) || hasWords(element))
    .map((element) => [element, cutter(element, styleOf)])
    .filter(([, by]) => by);
  return [
    ...sideways.map((element) => `sideways: ${named(element)}`),
    ...cut.map(([element, by]) => `cut off: ${named(element)} by ${by}`),
  ];
}

/** All that could mark the focus: on the control, just around it, or within it. */
function look(control) {
  const marks = (style) => {
    const outline = style.outlineStyle !== "none" && style.outlineWidth !== "0px" && style.outlineColor;
    return [outline, style.boxShadow, style.borderColor, style.backgroundColor, style.backgroundImage, style.stroke];
  };
  const within = all(control, "[role=row] > [id], [aria-selected=true]").slice(0, 3);
  const parts = [...[...upFrom(control)].slice(0, 4), ...control.children, ...within];
  return parts.map((part) => [null, "::after"].map((pseudo) => marks(getComputedStyle(part, pseudo)))).join();
}

function isInSight(focused) {
  // A label may stand for its input, as in a row of segments.
  const control = focused.closest("label") ?? focused;
  if (!control.checkVisibility({ opacityProperty: true })) return false;
  return [...control.getClientRects()].some(({ left, right, top, bottom }) => {
    const across = (from, to, most) =>
      [0.1, 0.5, 0.9].map((at) => Math.max(from, 0) * (1 - at) + Math.min(to, most) * at);
    const isAt = (x, y) => control.contains(document.elementFromPoint(x, y));
    return across(left, right, innerWidth).some((x) => across(top, bottom, innerHeight).some((y) => isAt(x, y)));
  });
}

let walk;

/** Puts a post before the first control and after the last, and notes each stop that real presses of Tab make between. */
function beginWalk() {
  const scope = front() === document.body && !isFrameNew() ? document.querySelector("main") : front();
  const controls = all(scope, CONTROLS).filter((it) => isShown(it) && !it.matches(":disabled"));
  const [first, last] = [0, 1].map(() => Object.assign(document.createElement("button"), { className: "unseen" }));
  scope.prepend(first);
  scope.append(last);
  const before = document.activeElement;
  first.focus();
  const listening = new AbortController();
  const on = (event, listener) => addEventListener(event, listener, { capture: true, signal: listening.signal });
  const stops = new Map();
  on("keydown", (event) => document.activeElement === last && event.preventDefault());
  on("keyup", () => {
    const control = document.activeElement;
    if (control !== last && !stops.has(control)) stops.set(control, { look: look(control), seen: isInSight(control) });
  });
  walk = { controls, first, last, before, stops, listening };
  return controls.filter((it) => it.tabIndex >= 0).length + 1;
}

const hasArrived = () => document.activeElement === walk.last;

/** WebKit scrolls to the focus a moment after it has moved. */
async function comesIntoSight(control) {
  control.focus();
  for (let frames = 0; frames < 30 && !isInSight(control); frames++) await frame();
  return isInSight(control);
}

async function endWalk() {
  const { controls, first, last, before, stops, listening } = walk;
  const faults = hasArrived() ? [] : [`trap: ${named(document.activeElement)}`];
  last.focus();
  const remaining = [...stops].filter(([control]) => control.isConnected);
  for (const [control, { look: focused }] of remaining) {
    const hasCaret = control.matches("textarea, [contenteditable], input:not([type=checkbox], [type=radio])");
    if (!hasCaret && focused === look(control)) faults.push(`focus unmarked: ${named(control)}`);
  }
  for (const [control, { seen }] of remaining)
    if (!seen && !(await comesIntoSight(control))) faults.push(`focus out of sight: ${named(control)}`);
  const visited = [...stops.keys()];
  const isReached = (control) =>
    stops.has(control) ||
    control.hasAttribute("aria-keyshortcuts") ||
    visited.some((stop) => control.closest(GROUPS)?.contains(stop)) ||
    (control.type === "radio" && visited.some((stop) => stop.name === control.name));
  const missed = controls.filter((it) => it.isConnected && !isReached(it));
  listening.abort();
  first.remove();
  last.remove();
  before.focus({ preventScroll: true });
  return [...faults, ...missed.map((control) => `not reached: ${named(control)}`)];
}

/** A menu is walked by the down arrow, where all else is by Tab. */
async function walkMenu() {
  const items = all(front(), "[role=menuitem]:not([data-disabled])");
  front().focus();
  await frame();
  const unfocused = items.map(look);
  const faults = [];
  for (const [at, item] of items.entries()) {
    document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowDown", bubbles: true }));
    for (let frames = 0; frames < 30 && !item.matches(":focus[data-highlighted]"); frames++) await frame();
    if (document.activeElement !== item) faults.push(`not reached: ${named(item)}`);
    else if (look(item) === unfocused[at]) faults.push(`focus unmarked: ${named(item)}`);
    else if (!(await comesIntoSight(item))) faults.push(`focus out of sight: ${named(item)}`);
  }
  return faults;
}

/** What Escape should leave open. It closes a menu together with those within it. */
const beneath = () => layers().filter((layer) => layer !== front() && layer.role !== "menu").length;

/** A focus that nothing claims lands after the grace of `kit/landing.ts`, whose timer comes before this one. */
async function hasFocus() {
  if (!document.querySelector(":focus")) await new Promise((done) => setTimeout(done, 100));
  return !!document.querySelector(":focus");
}

/** A name from the ledger or the wire, such as `draft:edit` or `private_sensitive`, or a value that was never there. */
function strayWords() {
  const STRAY = /\b(app|client|data|draft|file|host|layout|page|release|snapshot):[a-z]+|\w+_sensitive|undefined|NaN|\[object/;
  const stray = STRAY.exec(front().innerText);
  return stray ? [`stray word: ${stray[0]}`] : [];
}

const pass = () => front() === document.body && void judgedFrames.add(frameName());

const checks = { violations, misfits, strayWords, beginWalk, hasArrived, endWalk, walkMenu };
window.audit = { ...checks, isSettled, layers, beneath, hasFocus, pass };
