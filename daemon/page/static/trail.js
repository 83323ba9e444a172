// The way that a person has taken through the graph. Names stay out of the address, since a browser's history would
// keep them after they were erased. Back and Forward still work, by a key for each step.

import { newId } from "./box.js";
import { html } from "./common.js";

const steps = new Map();

export function follow(name) {
  const step = newId();
  steps.set(step, name);
  history.pushState(step, "", "#graph");
  dispatchEvent(new Event("popstate"));
  scrollTo(0, 0);
}

// An address such as #graph/dad leads to an entity too. URLSearchParams takes a broken escape as it stands.
export const followed = () =>
  steps.get(history.state) ?? new URLSearchParams(`name=${location.hash.split("/")[1] ?? ""}`).get("name");

export function linkTo(name, more = {}) {
  const onclick = (event) => {
    event.preventDefault();
    follow(name);
  };
  return html("a", { class: "entity", href: "#graph", onclick, ...more }, name);
}

export function linksFrom(triples, apartFrom = null) {
  const names = new Set(triples.flatMap(([subject, , object]) => [subject, object]));
  names.delete(apartFrom);
  return (
    names.size > 0 &&
    html(
      "p",
      { class: "entities" },
      [...names].map((name) => linkTo(name)),
    )
  );
}
