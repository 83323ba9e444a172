// One memory, with what can be done to it.

import { call, caller } from "./box.js";
import { button, dialog, fill, html, notice, soft, words } from "./common.js";
import { checkText } from "./transcript.js";
import { doubts, recording } from "./doubts.js";
import { capital, fileName, momentOf, t, timeOf } from "./words.js";

export function card(memory, { dated = false } = {}) {
  const text = memory.kind === "document" ? fileName(memory.text) : memory.text;
  const isFact = !memory.document && memory.kind !== "document";
  const [details, send] = [html("div", { hidden: "" }), caller()];
  const field = html("textarea", { rows: 3, required: "", maxlength: 10000, "aria-label": t("The right words") }, text);
  const about = soft(
    memory.document ? fileName(memory.document) : (dated ? momentOf : timeOf)(memory.at),
    memory.person && capital(memory.person),
    memory.doubtful && t("heard badly"),
    memory.until && t("changed since: {0}", momentOf(memory.until)),
  );
  const action = (label, run, more = {}) =>
    button(label, run, { class: "quiet", "aria-label": `${label}: ${text.slice(0, 80)}`, ...more });
  const actions = html(
    "div",
    { class: "actions" },
    isFact && [action(t("Details"), toggle, { "aria-expanded": "false" }), action(t("Correct"), correct)],
    memory.pictured && action(t("Check the text"), () => checkText(memory.id)),
    action(t("Forget"), forget, { class: "quiet danger" }),
  );

  async function toggle(pressed) {
    if (details.hidden) fill(details, history(await call("show", { id: memory.id })));
    details.hidden = !details.hidden;
    pressed.ariaExpanded = String(!details.hidden);
  }

  function correct() {
    async function run() {
      await send("correct", { id: memory.id, text: field.value });
      notice(t("Corrected. The old words stay in its history."));
    }
    return dialog(t("Correct this memory"), field, [{ label: t("Save"), run }]);
  }

  function forget() {
    async function run() {
      const { not_yet_from: later, ids } = await send("forget", { ids: [memory.id] });
      for (const detail of [...ids, memory.text]) dispatchEvent(new CustomEvent("erased", { detail }));
      notice(later.length ? t("Erased, but not yet from every copy. That follows by itself.") : t("Erased."));
    }
    const warning = [words(text), soft(t("It is erased now, from the backups too. This can’t be undone."))];
    return dialog(t("Forget this?"), warning, [{ label: t("Erase"), danger: true, run }]);
  }

  return html("li", { class: "card" }, words(text), doubts(memory), html("div", { class: "row" }, about, actions), details);
}

function history(shown) {
  return [shown, ...[...shown.history].reverse()].map((each) =>
    html(
      "div",
      {},
      soft(each.replaced_by ? t("Earlier wording: {0}", momentOf(each.at)) : t("Told: {0}", momentOf(each.at))),
      each !== shown && words(each.text),
      each.transcripts?.length > 0 && soft(t("First heard as: {0}", each.transcripts[0])),
      each.clip && recording(each),
    ),
  );
}
