// A memory's words in doubt, beside its recording. A tap settles each.

import { caller } from "./box.js";
import { button, changed, choice, dialog, html, notice, soft, ticked } from "./common.js";
import { t } from "./words.js";

export const recording = (memory, preload = "metadata") =>
  html("audio", { controls: "", preload, src: `/clip/${memory.id}`, "aria-label": t("The recording") });

export function doubts(memory) {
  if (!memory.doubts?.length) return null;
  return html(
    "div",
    { class: "doubt" },
    memory.clip && recording(memory, "none"),
    memory.doubts.map((doubt) => choices(memory, doubt)),
  );
}

function choices(memory, { words, other, places }) {
  const send = caller();
  const field = html("input", { required: "", "data-limit": 500, value: words, "aria-label": t("The right words") });
  const everywhere = places.map((each) => each.place);
  const inContext = ({ place, before, after }) => choice(place, `${before} `, html("mark", {}, words), ` ${after}`);
  const list = places.length > 1 && html("ul", { class: "plain checklist" }, places.map(inContext));

  async function mend(right, where) {
    const undo = await send("mend_at", { id: memory.id, words, places: where, right }).finally(changed);
    notice(t("Mended."), async () => void (await send("undo_mending", undo)));
  }

  function asking(title, content, right) {
    const run = () => mend(right(), list && right() !== words ? ticked(list).map(Number) : everywhere);
    const which = list && [soft(t("It is there more than once. Tick where to change it.")), list];
    return dialog(title, [content, which], [{ label: t("Save"), run }], { about: memory.id });
  }

  const chosen = (right) =>
    list && right !== words
      ? asking(t("Change “{0}” to “{1}”", words, right), null, () => right)
      : mend(right, everywhere);
  const typed = () => asking(t("What was said in place of “{0}”?", words), field, () => field.value.trim());
  const question = t("Not sure of “{0}”. Which is right?", words);
  return html(
    "div",
    { role: "group", "aria-label": question },
    soft(question),
    html(
      "div",
      { class: "actions" },
      [words, other].filter(Boolean).map((each) => button(each, () => chosen(each), { class: "quiet" })),
      button(t("Something else"), typed, { class: "quiet" }),
    ),
  );
}
