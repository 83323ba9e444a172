// One entity, with a branch to each neighbour. It is laid out as text is, so that no label can cover another.

import { call, inTurn } from "./box.js";
import { card } from "./card.js";
import { button, empty, form, html, labelled, patch, soft } from "./common.js";
import { mending } from "./entity.js";
import { follow, followed, linkTo } from "./trail.js";
import { capital, momentOf, t } from "./words.js";

const MOST_DRAWN = 100;

export function graph() {
  const field = html("input", { list: "entities", required: "", "data-limit": 2000, autocomplete: "off" });
  const [names, drawn, between] = [html("datalist", { id: "entities" }), html("div"), html("div")];
  const printed = html("div");
  const [standing, history] = [html("ul", { class: "plain" }), html("ul", { class: "plain" })];

  const refresh = inTurn(async () => {
    const { entities } = await call("entities", { limit: 1000 });
    const chosen = followed() || entities[0]?.name;
    const found = chosen ? await call("card", { name: chosen }) : {};
    const { name, aliases = [], edges = [], told = [], medicines = [], doses = [], as_of: asOf } = found;
    patch(
      names,
      entities.map((entity) => entity.name),
      (value) => html("option", { value }),
    );
    const mentions = told.filter((memory) => memory.mentions_it).map(({ id, text }) => ({ id, text }));
    patch(drawn, [{ name, aliases, edges, mentions, isKnown: told.length > 0 }], top);
    const notes = told.filter((memory) => memory.on_sheet).map(({ text, at }) => `${momentOf(at)}: ${text}`);
    patch(printed, told.length ? [{ name, asOf, medicines, doses, notes }] : [], sheet);
    const rows = told.map((memory) => ({ memory, name }));
    const [now, before] = [false, true].map((isOver) => rows.filter(({ memory }) => Boolean(memory.until) === isOver));
    const show = ({ memory }) => card(memory, { dated: true, apartFrom: name });
    patch(standing, now, show);
    patch(between, before.length ? [t("History")] : [], (title) => html("h2", {}, title));
    patch(history, before, show);
  });

  function go() {
    follow(field.value.trim());
    field.value = "";
  }

  return {
    title: t("Graph"),
    lead: t("How things are linked. A small model drew the links, so trust the words below them."),
    view: [
      form(labelled(t("Go to a person or thing"), field), t("Go"), go),
      names,
      printed,
      html("div", { class: "unprinted" }, drawn, standing, between, history),
    ],
    refresh,
  };
}

function top({ name, aliases, edges, mentions, isKnown }) {
  if (!name) return empty(t("No links yet. They are drawn while the box is idle."));
  if (!isKnown) return empty(t("Nothing is linked to that."));
  return html(
    "div",
    {},
    edges.length > 0 && picture(name, edges),
    html("h2", {}, t("What was said of {0}", name)),
    aliases.length > 0 && soft(t("Also called"), ...aliases),
    mending(name, mentions),
  );
}

// The notes are on the screen as cards already, so this has them only on paper.
function sheet({ name, asOf, medicines, doses, notes }) {
  const items = (lines) => lines.map((line) => html("li", {}, line));
  const part = (title, lines, more = {}) =>
    lines.length > 0 && html("section", more, html("h3", {}, title), html("ul", {}, items(lines)));
  const paper = { class: "only-printed" };
  return html(
    "div",
    {},
    html("div", paper, html("h2", {}, capital(name)), soft(t("As told to Mynah, up to {0}", momentOf(asOf)))),
    part(t("Medicines"), medicines),
    part(t("Doses in the last week"), doses, paper),
    part(t("Notes"), notes, paper),
    button(t("Print a sheet"), () => print(), { class: "quiet" }),
  );
}

const said = (edge) => `${edge.subject} ${edge.relation} ${edge.object}`;

function picture(centre, edges) {
  const neighbours = new Map();
  for (const edge of new Map(edges.map((each) => [said(each), each])).values()) {
    const name = edge.subject === centre ? edge.object : edge.subject;
    neighbours.set(name, [...(neighbours.get(name) ?? []), edge]);
  }
  const arrow = (edge) => html("span", { class: edge.subject === centre ? "arrow out" : "arrow in" }, edge.relation);
  const branch = ([name, shared]) =>
    html(
      "div",
      { class: "branch" },
      html("div", { "aria-hidden": "true" }, shared.map(arrow)),
      linkTo(name, { "aria-label": `${name}: ${shared.map(said).join("; ")}` }),
    );
  return html(
    "div",
    { class: "card graph", role: "group", "aria-label": t("Links of {0}", centre) },
    html("p", { class: "entity centre" }, centre),
    [...neighbours].slice(0, MOST_DRAWN).map(branch),
    neighbours.size > MOST_DRAWN && soft(t("And {0} more.", neighbours.size - MOST_DRAWN)),
  );
}
