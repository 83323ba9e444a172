// What every section uses. Text goes in only as text nodes, never as markup.

import { DONE_BEFORE, Refusal, inPlainWords } from "./box.js";
import { inTheOpen, watch } from "./withdrawals.js";
import { t } from "./words.js";

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

export function html(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), reporting(value));
    else if (value !== false) element.setAttribute(name, value);
  }
  return fill(element, children);
}

// Shows an element for each item. Those whose item is unchanged stay, with their focus, their sound and a tap on them.
const shownAs = new WeakMap();
export function patch(parent, items, make) {
  const old = new Map([...parent.children].map((child) => [shownAs.get(child), child]));
  const wanted = items.map((item) => {
    const state = JSON.stringify(item);
    const child = old.get(state) ?? make(item);
    old.delete(state);
    shownAs.set(child, state);
    return child;
  });
  const kept = new Set(wanted);
  const focused = [...parent.children].findIndex((child) => child.contains(document.activeElement) && !kept.has(child));
  for (const child of [...parent.children]) if (!kept.has(child)) child.remove();
  wanted.forEach(
    (child, place) => parent.children[place] === child || parent.insertBefore(child, parent.children[place]),
  );
  // The row takes the focus, and not its button, so that a second Enter does nothing to it.
  const next = focused >= 0 && (wanted[focused] ?? wanted.at(-1));
  if (next) Object.assign(next, { tabIndex: -1 }).focus({ preventScroll: true });
}

const [NOTICE_MS, UNDO_MS] = [10_000, 20_000];
let fading;

// `undo` takes back what the notice tells of, and may give the words for the next.
export function notice(text, undo = null) {
  const place = document.getElementById("notice");
  const takeBack = async () => notice((await undo().finally(changed)) ?? t("Undone."));
  fill(place, text && html("span", {}, text), undo && button(t("Undo"), takeBack));
  clearTimeout(fading);
  fading = setTimeout(() => fill(place), undo ? UNDO_MS : NOTICE_MS);
}

export const reporting = (action) => async (event) => {
  try {
    await action(event);
  } catch (error) {
    notice(inPlainWords(error));
  }
};

// Tells the page that what it shows may no longer hold.
export const changed = () => dispatchEvent(new Event("changed"));

// A handler that ignores a second tap while the first is at work.
const singly = (action) => async (event) => {
  const element = event.currentTarget;
  event.preventDefault();
  if (element.ariaBusy === "true") return;
  element.ariaBusy = "true";
  try {
    await action(element);
  } finally {
    element.ariaBusy = "false";
  }
};

export const button = (label, action, more = {}) =>
  html("button", { type: "button", onclick: singly(action), ...more }, label);

export const labelled = (label, field, width = false) =>
  html("label", { class: width }, html("span", {}, label), field);

export const choice = (value, ...label) =>
  html("li", {}, html("label", {}, html("input", { type: "checkbox", value }), html("span", {}, label)));

// The values that are ticked in a list of choices. There must be some.
export function ticked(list) {
  const values = [...list.querySelectorAll(":checked")].map((box) => box.value);
  if (!values.length) throw new Refusal(t("Tick at least one."));
  return values;
}

// A field has a `data-limit` and no `maxlength`, which would cut the end off pasted words and say nothing.
function check(field) {
  const [name, limit] = [field.ariaLabel ?? field.labels[0].firstChild.textContent, Number(field.dataset.limit)];
  const length = [...field.value.trim()].length;
  if (field.required && !length) throw new Refusal(t("“{0}” is empty.", name));
  if (length > limit) throw new Refusal(t("“{0}” is longer than the limit of {1} characters.", name, limit));
}

// Its error stays beside it until the next try.
export function form(fields, buttons, submit) {
  const problem = html("p", { class: "error" });
  const onsubmit = singly(async (element) => {
    problem.textContent = "";
    try {
      element.querySelectorAll("[data-limit]:enabled").forEach(check);
      await submit();
    } catch (error) {
      problem.textContent = inPlainWords(error);
    }
  });
  const last = typeof buttons === "string" ? html("button", {}, buttons) : buttons;
  return html("form", { onsubmit }, fields, last, html("div", { "aria-live": "polite" }, problem));
}

// Empties the fields once their words are safe, but not if more was typed meanwhile.
export async function sending(fields, send) {
  const sent = fields.map((field) => field.value);
  const clear = () =>
    fields.every((field, n) => field.value === sent[n]) && fields.forEach((field) => (field.value = ""));
  try {
    await send();
    clear();
  } catch (error) {
    if (error.status === DONE_BEFORE) clear();
    throw error;
  }
}

// It stays open until an action has worked. Cancel comes first, so that a stray Enter does no harm.
// Only Cancel resets the fields: after Back they still hold what was typed. Resolves when it closes.
// It closes by itself if the memory whose id is `about` is forgotten or made private.
export function dialog(title, content, actions = [], { about } = {}) {
  let chosen;
  const buttons = [
    html("button", { class: "quiet", type: "reset" }, t("Cancel")),
    actions.map(({ label, run, danger = false }) =>
      html("button", { class: danger && "danger", onclick: () => (chosen = run) }, label),
    ),
  ];
  const inside = form(content, buttons, async () => {
    try {
      await chosen();
      element.close();
    } catch (error) {
      if (!element.open) notice(inPlainWords(error));
      throw error;
    } finally {
      changed();
    }
  });
  const element = html(
    "dialog",
    { "aria-label": title, onreset: () => element.close() },
    html("h2", {}, title),
    inside,
  );
  document.body.append(element);
  element.showModal();
  const unwatch = watch(about ? inTheOpen(about) : {}, () => {
    if (element.open && inside.ariaBusy !== "true") notice(t("That is no longer on the box."));
    element.close();
  });
  return new Promise((resolve) => element.addEventListener("close", resolve)).finally(() => {
    unwatch();
    element.remove();
  });
}

export const heading = (title, lead) => [html("h1", { tabindex: -1 }, title), html("p", { class: "lead" }, lead)];
export const empty = (text) => html("p", { class: "card" }, text);
export const soft = (...parts) => html("p", { class: "soft" }, parts.filter(Boolean).join(" · "));
export const words = (text) => html("p", { class: "words" }, text);
