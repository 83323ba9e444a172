// The phone's copy of the lists, and the changes that the box has yet to take. Both outlive the tab.

import { DONE_BEFORE, NOT_PAIRED, NO_REPLY, call, inTurn, newId } from "./box.js";
import { notice } from "./common.js";
import { t } from "./words.js";

const PATIENCE_MS = 10_000;
const unsaved = {}; // where the browser allows no storage, or has no room

function read(name) {
  try {
    return name in unsaved ? unsaved[name] : JSON.parse(localStorage.getItem(name));
  } catch {
    return null;
  }
}

function write(name, value) {
  try {
    localStorage.setItem(name, JSON.stringify(value));
    delete unsaved[name];
  } catch {
    unsaved[name] = value;
  }
}

const announce = () => dispatchEvent(new Event("lists"));

// A change is an item with the `name` of its list, and then `adds`, or else whether it is now `ticked`.
function applied(lists, { name, id, text, adds, ticked }) {
  const has = (items) => items.some((item) => item.id === id);
  const without = (items) => items.filter((item) => item.id !== id);
  const old = lists.find((list) => has(list.items) || has(list.ticked));
  if (adds ? old : !old || has(ticked ? old.ticked : old.items)) return lists;
  const list = old ?? lists.find((each) => each.name === name);
  if (!list) return [...lists, { name, items: [{ id, text }], ticked: [] }];
  const next = ticked
    ? { ...list, items: without(list.items), ticked: [{ id, text }, ...list.ticked] }
    : { ...list, items: [...list.items, { id, text }], ticked: without(list.ticked) };
  return lists.map((each) => (each === list ? next : each));
}

export const waiting = () => read("outbox") ?? [];
export const hasLists = () => Boolean(read("lists"));
export const heldLists = () => waiting().reduce(applied, read("lists") ?? []);
export const dropLists = () => (write("lists", null), announce());

export function change(made) {
  write("outbox", [...waiting(), { ...made, key: newId() }]);
  announce();
  keepLists();
}

async function send(made) {
  const { name, id, text, adds, ticked, key } = made;
  const options = { key, timeout: PATIENCE_MS };
  try {
    const reply = await (adds ? call("add_item", { name, text, id }, options) : call("tick", { id, ticked }, options));
    if (!adds || reply.id === id) return write("lists", applied(read("lists") ?? [], made));
    // A later tick is meant for the one that was there. Undoing this addition must leave that one alone.
    const later = waiting().filter((each) => !(each.id === id && each.undoes?.adds));
    write(
      "outbox",
      later.map((each) => (each.id === id ? { ...each, id: reply.id } : each)),
    );
    notice(t("“{0}” was on the list already.", text));
  } catch (error) {
    if ([NO_REPLY, NOT_PAIRED].includes(error.status) || error.status >= 500) throw error;
    if (error.status !== DONE_BEFORE) notice(t("“{0}” was not changed. {1}", text, error.message));
  }
}

export const syncLists = inTurn(async () => {
  for (let first; (first = waiting()[0]);) {
    await send(first);
    write(
      "outbox",
      waiting().filter((each) => each.key !== first.key),
    );
  }
  write("lists", (await call("lists", {}, { timeout: PATIENCE_MS })).lists);
  announce();
});

// Whichever section is open. What fails is tried again at the next pulse.
export function keepLists(isNews = false) {
  if (waiting().length || (isNews && hasLists()))
    syncLists().catch((error) => error.status >= 500 && notice(error.message));
}
