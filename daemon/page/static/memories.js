import { call, inTurn } from "./box.js";
import { card } from "./card.js";
import { button, form, html, labelled, patch } from "./common.js";
import { dayOf, t } from "./words.js";

const PAGE = 50;
const MOST_AT_ONCE = 1000;

// Always from the top, so that nothing is doubled or missed when others add or forget meanwhile.
export async function newest(kind, count) {
  const found = [];
  for (let skip = 0; found.length === skip && skip < count; skip += MOST_AT_ONCE)
    found.push(...(await call("memories", { kind, skip, limit: Math.min(MOST_AT_ONCE, count - skip) })).memories);
  return found;
}

export function memories() {
  const field = html("input", {
    type: "search",
    "data-limit": 2000,
    autocomplete: "off",
    oninput: () => query && !field.value && search(),
  });
  const [results, summary] = [html("ul", { class: "plain" }), html("p", { class: "lead", "aria-live": "polite" })];
  const more = button(t("Show older"), older, { hidden: "" });
  const filter = button(t("Words in doubt"), onlyDoubts, { class: "quiet", "aria-pressed": "false", hidden: "" });
  let [query, wanted, shown, doubted] = ["", PAGE, 0, false];

  const refresh = inTurn(async () => {
    const [asked, count] = [query, wanted];
    const unsure = (await call("doubts", { limit: doubted ? Math.min(MOST_AT_ONCE, count + 1) : 1 })).memories;
    doubted &&= unsure.length > 0 && !asked;
    [filter.hidden, filter.ariaPressed] = [!unsure.length || Boolean(asked), String(doubted)];
    let all = unsure;
    if (!doubted) all = asked ? (await call("find", { query: asked })).memories : await newest("fact", count + 1);
    const found = all.slice(0, count);
    const isNewDay = (memory, place) => !asked && (!place || dayOf(memory.at) !== dayOf(found[place - 1].at));
    const rows = found.flatMap((memory, place) => [
      ...(isNewDay(memory, place) ? [{ day: dayOf(memory.at) }] : []),
      { memory, dated: Boolean(asked) },
    ]);
    patch(results, rows, ({ day, memory, dated }) =>
      day ? html("li", { role: "none" }, html("h2", {}, day)) : card(memory, { dated }),
    );
    [shown, more.hidden] = [found.length, all.length <= count];
    more.textContent = asked ? t("Show more") : t("Show older");
    if (asked) summary.textContent = all.length ? t("Matches: {0}", all.length) : t("Nothing matches.");
    else summary.textContent = all.length ? "" : t("Nothing yet. Hold the button, and tell it something.");
  });

  function search() {
    [query, wanted] = [field.value.trim(), PAGE];
    return refresh();
  }

  function onlyDoubts() {
    [doubted, wanted] = [!doubted, PAGE];
    return refresh();
  }

  async function older() {
    const first = shown;
    wanted = shown + PAGE;
    await refresh();
    results.querySelectorAll(".card")[first]?.querySelector("button").focus();
  }

  return {
    title: t("Memories"),
    lead: t("What the household has told it. Private memories are not shown here."),
    view: [form(labelled(t("Search"), field), t("Search"), search), filter, summary, results, more],
    refresh,
  };
}
