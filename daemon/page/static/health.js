import { call, inTurn } from "./box.js";
import { empty, html, patch, soft, words } from "./common.js";
import { momentOf, t } from "./words.js";

export function health() {
  const [verdict, figures] = [html("div"), html("div")];
  const lost = () => {
    verdict.replaceChildren(empty(t("Waiting for the box…")));
    figures.replaceChildren();
  };

  const refresh = inTurn(async () => {
    const { troubles, last_backup: last, counts, journal_bytes: bytes, waiting } = await call("health");
    const rows = [
      [t("Last backup"), last ? momentOf(last) : t("Never")],
      [t("Memories"), counts.fact.toLocaleString()],
      [t("Documents"), counts.document.toLocaleString()],
      [t("Reminders"), counts.reminder.toLocaleString()],
      [t("Journal"), `${(bytes / 1e6).toFixed(1)} MB`],
      [t("Waiting to be linked"), waiting.toLocaleString()],
    ];
    const row = ([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value));
    patch(verdict, troubles.length ? troubles : [null], finding);
    patch(figures, [rows], () => html("dl", { class: "card" }, rows.map(row)));
  });

  return {
    title: t("Health"),
    lead: t("To try the sound and the light as well, run “mynah doctor” on the box."),
    view: [verdict, figures],
    refresh,
    lost,
    isLive: true, // a disk can go with no change to the journal
  };
}

function finding(trouble) {
  if (!trouble) return html("p", { class: "card well" }, t("All is well."));
  return html(
    "div",
    { class: trouble.verdict === "FAIL" ? "card trouble" : "card due" },
    words(trouble.meaning),
    trouble.detail && html("details", {}, html("summary", {}, t("Details")), soft(trouble.detail)),
  );
}
