// Putting an entity right: another name for it, joining it to another, or parting two that were taken for one.

import { caller } from "./box.js";
import { button, choice, dialog, html, labelled, soft, ticked } from "./common.js";
import { follow } from "./trail.js";
import { t } from "./words.js";

// `mentions` are the statements that mention it.
export function mending(name, mentions) {
  function ask(title, label, { method, given, content = [], list = false }) {
    const [send, field] = [caller(), html("input", { list, required: "", "data-limit": 100, autocomplete: "off" })];
    const run = async () => follow((await send(method, { old: name, new: field.value.trim(), ...given() })).name);
    return dialog(title, [content, labelled(label, field)], [{ label: t("Save"), run }]);
  }

  const rename = () =>
    ask(t("Rename {0}", name), t("New name"), { method: "rename", given: () => ({ merging: false }) });
  const merge = () =>
    ask(t("Merge {0}", name), t("It is the same as"), {
      method: "rename",
      given: () => ({ merging: true }),
      list: "entities",
    });

  function split() {
    const told = html(
      "ul",
      { class: "plain checklist" },
      mentions.map(({ id, text }) => choice(id, text)),
    );
    return ask(t("Split {0}", name), t("The other one’s name"), {
      method: "split",
      given: () => ({ ids: ticked(told) }),
      content: [soft(t("Tick those that are about another.")), told],
    });
  }

  const quiet = { class: "quiet" };
  return html(
    "div",
    { class: "actions" },
    button(t("Change the name"), rename, quiet),
    button(t("Merge"), merge, quiet),
    mentions.length > 1 && button(t("Split"), split, quiet),
  );
}
