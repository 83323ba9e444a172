import { call, empty, heading, html } from "./common.js";

export async function lists() {
  const named = Object.entries((await call("lists")).lists).filter(([, entries]) => entries.length);
  const entry = (text) => html("li", {}, html("label", {}, html("input", { type: "checkbox" }), text));
  const list = ([name, entries]) =>
    html(
      "section",
      { class: "card" },
      html(
        "h2",
        {},
        name.replace(/^./, (first) => first.toUpperCase()),
      ),
      html("ul", { class: "plain checklist" }, entries.map(entry)),
    );
  return [
    heading("Lists", "Ticks are only for this screen. To take something off, tell the box."),
    named.length
      ? [named.map(list), html("button", { onclick: () => print() }, "Print")]
      : empty("No lists yet. Say “add milk to the shopping list”."),
  ];
}
