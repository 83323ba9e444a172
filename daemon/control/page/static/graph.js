// One entity and its neighbours. Following a neighbour puts it in the middle.

import { call, empty, form, heading, html, svg } from "./common.js";

const MOST_DRAWN = 10;
const MOST_LISTED = 100;
const [WIDE, HIGH] = [145, 150];

const linkTo = (name) => `#graph/${encodeURIComponent(name)}`;
const short = (text) => (text.length > 15 ? `${text.slice(0, 14)}…` : text);

export async function graph(chosen) {
  const { entities } = await call("entities", { limit: 1000 });
  const top = heading("Graph", "How things are linked. A small model drew the links, so trust the words below them.");
  if (!entities.length) return [top, empty("No links yet. They are drawn while the box is idle.")];
  const name = chosen || entities[0].name;
  const { edges } = await call("around", { name });
  const field = html("input", { list: "entities", required: "", autocomplete: "off" });
  const told = new Set(edges.map((edge) => edge.text));
  return [
    top,
    form("Go to a person or thing", field, "Go", () => (location.hash = linkTo(field.value.trim().toLowerCase()))),
    html(
      "datalist",
      { id: "entities" },
      entities.map((entity) => html("option", { value: entity.name })),
    ),
    edges.length ? html("div", { class: "card" }, picture(name, edges)) : empty("Nothing is linked to that."),
    html("h2", {}, `What was said of ${name}`),
    html(
      "ul",
      { class: "plain" },
      [...told].slice(0, MOST_LISTED).map((text) => html("li", { class: "card" }, text)),
    ),
  ];
}

function picture(centre, edges) {
  const all = [...new Map(edges.map((edge) => [edge.subject === centre ? edge.object : edge.subject, edge]))];
  const spokes = all.slice(0, MOST_DRAWN).map(([name, edge], position, drawn) => {
    const angle = (2 * Math.PI * (position + 0.25)) / drawn.length;
    return { name, edge, x: WIDE * Math.sin(angle), y: -HIGH * Math.cos(angle) };
  });
  const node = (name, x, y, r) => [
    svg("circle", { cx: x, cy: y, r }),
    svg("text", { x, y: y < 0 ? y - r - 7 : y + r + 17 }, short(name)),
  ];
  const said = (edge) => `${edge.subject} ${edge.relation} ${edge.object}`;
  return [
    svg(
      "svg",
      { viewBox: "-215 -190 430 385", role: "group", "aria-label": `Links of ${centre}` },
      spokes.map(({ x, y }) => svg("line", { x2: x, y2: y })),
      spokes.map(({ edge, x, y }) =>
        svg("text", { class: "relation", x: 0.6 * x, y: 0.6 * y + 4, "aria-hidden": "true" }, short(edge.relation)),
      ),
      svg("g", { class: "centre" }, node(centre, 0, 0, 18)),
      spokes.map(({ name, edge, x, y }) =>
        svg("a", { href: linkTo(name), "aria-label": `${name}: ${said(edge)}` }, node(name, x, y, 13)),
      ),
    ),
    all.length > MOST_DRAWN &&
      html(
        "p",
        { class: "soft" },
        "Also: ",
        all.slice(MOST_DRAWN, MOST_LISTED).map(([name]) => [html("a", { href: linkTo(name) }, name), " · "]),
      ),
  ];
}
