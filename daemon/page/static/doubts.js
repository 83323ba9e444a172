// A memory's words in doubt, beside its recording. A tap settles each.

import { caller } from "./box.js";
import { button, changed, dialog, html, notice, soft } from "./common.js";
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

function choices(memory, { words, other }) {
  const send = caller();
  const field = html("input", { required: "", maxlength: 500, value: words, "aria-label": t("The right words") });

  async function mend(right) {
    try {
      await send("mend", { id: memory.id, words, right });
      notice(t("Mended."));
    } finally {
      changed();
    }
  }

  const typed = () =>
    dialog(t("What was said in place of “{0}”?", words), field, [{ label: t("Save"), run: () => mend(field.value) }]);
  const question = t("Not sure of “{0}”. Which is right?", words);
  return html(
    "div",
    { role: "group", "aria-label": question },
    soft(question),
    html(
      "div",
      { class: "actions" },
      [words, other].filter(Boolean).map((each) => button(each, () => mend(each), { class: "quiet" })),
      button(t("Something else"), typed, { class: "quiet" }),
    ),
  );
}
