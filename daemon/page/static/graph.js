// One entity and its neighbours. Following a neighbour puts it in the middle.

import { call, inTurn } from "./box.js";
import { empty, form, html, labelled, patch, soft, svg } from "./common.js";
import { dayOf, t } from "./words.js";

const MOST_DRAWN = 8;
const MOST_LISTED = 100;
const [WIDE, HIGH, LINE] = [135, 150, 20];

const linkTo = (name) => `#graph/${encodeURIComponent(name)}`;
// A Chinese character is as wide as two letters.
const lines = (text) =>
  text.match(/[^\s\u2e80-\uffff][^\u2e80-\uffff]{0,13}(?=\s|$)|[^\s\u2e80-\uffff]{8,14}|\S{1,7}/g) ?? [];

export function graph() {
  const field = html("input", { list: "entities", required: "", autocomplete: "off" });
  const [names, drawn] = [html("datalist", { id: "entities" }), html("div")];

  const refresh = inTurn(async () => {
    const { entities } = await call("entities", { limit: 1000 });
    const chosen = decodeURIComponent(location.hash.split("/")[1] ?? "") || entities[0]?.name;
    patch(names, entities, (entity) => html("option", { value: entity.name }));
    patch(drawn, [chosen ? await call("around", { name: chosen }) : {}], neighbourhood);
  });

  const go = () => (location.hash = linkTo(field.value.trim()));
  return {
    title: t("Graph"),
    lead: t("How things are linked. A small model drew the links, so trust the words below them."),
    view: [form(labelled(t("Go to a person or thing"), field), t("Go"), go), names, drawn],
    refresh,
  };
}

function neighbourhood({ name, edges, past }) {
  if (!name) return empty(t("No links yet. They are drawn while the box is idle."));
  if (!edges.length && !past.length) return empty(t("Nothing is linked to that."));
  const told = [...new Set(edges.map((edge) => edge.text))].slice(0, MOST_LISTED);
  return html(
    "div",
    {},
    edges.length && html("div", { class: "card" }, picture(name, edges)),
    html("h2", {}, t("What was said of {0}", name)),
    html(
      "ul",
      { class: "plain" },
      told.map((text) => html("li", { class: "card" }, text)),
      past.map(({ text, until }) => html("li", { class: "card" }, text, soft(t("Past: until {0}", dayOf(until))))),
    ),
  );
}

// `y` is of its first line, or with `rising` of its last.
function label(text, x, y, { rising = false, ...more } = {}) {
  const all = lines(text);
  const top = rising ? y - LINE * (all.length - 1) : y;
  return svg(
    "text",
    more,
    all.map((line, place) => svg("tspan", { x, y: top + LINE * place }, line)),
  );
}

function picture(centre, edges) {
  const all = [...new Map(edges.map((edge) => [edge.subject === centre ? edge.object : edge.subject, edge]))];
  const spokes = all.slice(0, MOST_DRAWN).map(([name, edge], position, drawn) => {
    const angle = (2 * Math.PI * (position + 0.25)) / drawn.length;
    return { name, edge, x: WIDE * Math.sin(angle), y: -HIGH * Math.cos(angle) };
  });
  const node = (name, x, y, r) => [
    svg("circle", { cx: x, cy: y, r: 32, class: "reach" }),
    svg("circle", { cx: x, cy: y, r }),
    label(name, x, y < 0 ? y - r - 7 : y + r + LINE, { rising: y < 0 }),
  ];
  const high = HIGH + 30 + LINE * Math.max(...spokes.map(({ name }) => lines(name).length));
  const said = (edge) => `${edge.subject} ${edge.relation} ${edge.object}`;
  return [
    svg(
      "svg",
      { viewBox: `-215 ${-high} 430 ${2 * high}`, role: "group", "aria-label": t("Links of {0}", centre) },
      spokes.map(({ x, y }) => svg("line", { x2: x, y2: y })),
      spokes.map(({ edge, x, y }) =>
        label(edge.relation, 0.55 * x, 0.55 * y + 4, { class: "relation", "aria-hidden": "true" }),
      ),
      svg("g", { class: "centre" }, node(centre, 0, 0, 20)),
      spokes.map(({ name, edge, x, y }) =>
        svg("a", { href: linkTo(name), "aria-label": `${name}: ${said(edge)}` }, node(name, x, y, 18)),
      ),
    ),
    all.length > MOST_DRAWN &&
      html(
        "p",
        { class: "soft" },
        t("Also: "),
        all.slice(MOST_DRAWN, MOST_LISTED).map(([name]) => [html("a", { href: linkTo(name) }, name), " · "]),
      ),
  ];
}
