// Whatever holds a memory's words drops them once it is forgotten or made private, here or anywhere else.
// The box gives each memory a mark, which rises as it is made private, forgotten and erased.

import { call, inTurn } from "./box.js";

const MOST_AT_ONCE = 1000;
const holders = new Set();

// The marks of a memory that the household can see.
export const inTheOpen = (id) => ({ [id]: 0 });

// Gives a function that ends the watch.
export function watch(marks, drop) {
  const holder = { marks, drop };
  holders.add(holder);
  return () => holders.delete(holder);
}

// For words that may be any memory's. If the box can't say how things stand, they go at once.
export const watchAnything = (drop) => call("marks", { ids: ["anything"] }).then((marks) => watch(marks, drop), drop);

export const dropWithdrawn = inTurn(async () => {
  const ids = [...new Set([...holders].flatMap((holder) => Object.keys(holder.marks)))];
  const now = {};
  while (ids.length) Object.assign(now, await call("marks", { ids: ids.splice(0, MOST_AT_ONCE) }));
  for (const holder of holders) {
    const isWithdrawn = Object.entries(holder.marks).some(([id, mark]) => now[id] > mark);
    if (isWithdrawn && holders.delete(holder)) holder.drop();
  }
});
