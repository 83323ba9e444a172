import { card } from "./card.js";
import { call, dayOf, empty, form, heading, html, notice } from "./common.js";

const PAGE = 50;

export async function memories() {
  const results = html("div", {}, await timeline());
  const field = html("input", { type: "search", maxlength: 2000 });
  return [
    heading("Memories", "What the household has told it. Private memories are not shown here."),
    form("Search", field, "Search", async () =>
      results.replaceChildren(await (field.value.trim() ? found(field.value) : timeline())),
    ),
    results,
  ];
}

async function found(query) {
  const { sources } = await call("search", { query, limit: 15 });
  notice(`${sources.length} results, the nearest first.`);
  return html(
    "ul",
    { class: "plain" },
    sources.map((memory) => card(memory, { dated: true })),
  );
}

async function timeline() {
  const days = html("div");
  const more = html("button", { onclick: async () => (await extend())?.querySelector("button").focus() }, "Show older");
  let day;

  async function extend() {
    const page = (await call("memories", { limit: PAGE, skip: days.querySelectorAll("li").length })).memories;
    more.hidden = page.length < PAGE;
    return page.map((memory) => {
      if (day !== dayOf(memory.at))
        days.append(html("h2", {}, (day = dayOf(memory.at))), html("ul", { class: "plain" }));
      return days.lastChild.appendChild(card(memory));
    })[0];
  }

  return (await extend()) ? html("div", {}, days, more) : empty("Nothing yet. Hold the button, and tell it something.");
}
