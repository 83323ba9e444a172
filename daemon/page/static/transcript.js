// The text that was read from a picture, for its owner to check and correct.

import { call, newId, post } from "./box.js";
import { dialog, html, notice, soft } from "./common.js";
import { inTheOpen, watch } from "./withdrawals.js";
import { fileName, t } from "./words.js";

const fields = new Map(); // by document, so that what was typed outlasts Back and a lost link

export async function checkText(id) {
  const { text: name, read_as: read } = await call("show", { id });
  if (!fields.has(id)) {
    const field = html(
      "textarea",
      { rows: 12, required: "", "data-limit": Infinity, "aria-label": t("The text") },
      read,
    );
    fields.set(id, { field, keys: new Map() });
    watch(inTheOpen(id), () => fields.delete(id));
  }
  const { field, keys } = fields.get(id);

  async function run() {
    if (!keys.has(field.value)) keys.set(field.value, newId());
    if (field.value !== read) {
      await post(`/transcript/${id}`, new Blob([field.value]), { key: keys.get(field.value) });
      notice(t("Corrected."));
    }
    fields.delete(id);
  }

  const advice = soft(t("Check the names and the numbers. A line that begins with # is a heading."));
  return dialog(t("What was read from {0}", fileName(name)), [advice, field], [{ label: t("Save"), run }], {
    about: id,
  });
}
