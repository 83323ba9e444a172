// One memory, with what can be done to it.

import { call, caller } from "./box.js";
import { button, choice, dialog, fill, html, notice, soft, ticked, words } from "./common.js";
import { checkText } from "./transcript.js";
import { doubts, recording } from "./doubts.js";
import { linksFrom } from "./trail.js";
import { inTheOpen, watch } from "./withdrawals.js";
import { capital, fileName, momentOf, t, timeOf } from "./words.js";

// `apartFrom` is an entity to which it need not lead.
export function card(memory, { dated = false, apartFrom } = {}) {
  const text = memory.kind === "document" ? fileName(memory.text) : memory.text;
  const isFact = !memory.document && memory.kind !== "document";
  const [details, send] = [html("div", { hidden: "" }), caller()];
  const field = html(
    "textarea",
    { rows: 3, required: "", "data-limit": 10000, "aria-label": t("The right words") },
    text,
  );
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
    memory.until && action(t("It still holds"), stillHolds),
    memory.pictured && action(t("Check the text"), () => checkText(memory.id)),
    action(t("Forget"), forget, { class: "quiet danger" }),
  );

  async function toggle(pressed) {
    const reveal = (isOpen, ...content) => {
      fill(details, content).hidden = !isOpen;
      pressed.ariaExpanded = String(isOpen);
    };
    if (!details.hidden) return reveal(false);
    const shown = await call("show", { id: memory.id });
    reveal(true, history(shown), !memory.triples && linksFrom(shown.triples));
    for (const wording of shown.history) watch(inTheOpen(wording.id), () => reveal(false));
  }

  async function stillHolds() {
    await send("still_holds", { id: memory.id });
    notice(t("It stands again."));
  }

  function correct() {
    async function run() {
      const { id } = await send("correct", { id: memory.id, text: field.value });
      if (id === memory.id) return notice(t("Nothing was changed."));
      notice(
        t("Corrected. The old words stay in its history."),
        async () => void (await send("undo_correction", { id })),
      );
    }
    return dialog(t("Correct this memory"), field, [{ label: t("Save"), run }], { about: memory.id });
  }

  function forget() {
    const erase = async (method, given) => notice(howErased(await send(method, given)));
    const all = { label: t("Erase"), danger: true, run: () => erase("forget", { ids: [memory.id] }) };
    const warning = soft(t("It is erased now, from the backups too. This can’t be undone."));
    if (memory.sentences.length < 2)
      return dialog(t("Forget this?"), [words(text), warning], [all], { about: memory.id });
    const list = html(
      "ul",
      { class: "plain checklist" },
      memory.sentences.map((each) => choice(each, each)),
    );
    const run = () => erase("forget_sentences", { id: memory.id, sentences: ticked(list) });
    const choices = [
      { label: t("Erase those ticked"), danger: true, run },
      { ...all, label: t("Erase all") },
    ];
    return dialog(t("Forget which sentences?"), [list, warning], choices, { about: memory.id });
  }

  const links = memory.triples && linksFrom(memory.triples, apartFrom);
  const footer = html("div", { class: "row" }, about, actions);
  const change = memory.changed_by && soft(t("Changed by: {0}", memory.changed_by));
  return html("li", { class: "card" }, words(text), change, doubts(memory), links, footer, details);
}

function howErased({ not_yet_from: later, beyond_reach: never }) {
  if (never) return t("Erased here. The graph’s server is not mine, and its files may keep the words.");
  return later.length ? t("Erased, but not yet from every copy. That follows by itself.") : t("Erased.");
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
