// One memory, with what can be done to it.

import { agreed, call, dayOf, fileName, html, notice, timeOf } from "./common.js";

export function card(memory, { dated = false } = {}) {
  const words = memory.kind === "document" ? fileName(memory.text) : memory.text;
  const isFact = !memory.document && memory.kind !== "document";
  const details = html("div", { hidden: "" });
  const about = [
    memory.document
      ? fileName(memory.document)
      : [dated && dayOf(memory.at), timeOf(memory.at)].filter(Boolean).join(", "),
    memory.person?.replace(/^./, (first) => first.toUpperCase()),
    memory.doubtful && "heard badly",
  ];
  const button = (label, onclick, more = {}) =>
    html("button", { class: "quiet", "aria-label": `${label}: ${words.slice(0, 80)}`, onclick, ...more }, label);
  const element = html(
    "li",
    { class: "card" },
    html("p", { class: "words" }, words),
    html(
      "div",
      { class: "row" },
      html("p", { class: "soft" }, about.filter(Boolean).join(" · ")),
      html(
        "div",
        { class: "actions" },
        isFact && [button("Details", toggle, { "aria-expanded": "false" }), button("Correct", correct)],
        button("Forget", forget, { class: "quiet danger" }),
      ),
    ),
    details,
  );

  async function toggle({ target }) {
    if (details.hidden) details.replaceChildren(...history(await call("show", { id: memory.id })));
    details.hidden = !details.hidden;
    target.ariaExpanded = String(!details.hidden);
  }

  async function correct() {
    const field = html("textarea", { rows: 3, maxlength: 10000, "aria-label": "The right words" }, memory.text);
    if (!(await agreed("Correct this memory", html("div", { class: "row" }, field), "Save"))) return;
    const corrected = card(await call("correct", { id: memory.id, text: field.value }), { dated });
    element.replaceWith(corrected);
    corrected.querySelector("button").focus();
    notice("Corrected. The old words stay in its history.");
  }

  async function forget() {
    const warning = [
      html("p", { class: "words" }, words),
      html("p", { class: "soft" }, "It is erased now, from the backups too. This can’t be undone."),
    ];
    if (!(await agreed("Forget this?", warning, "Erase", true))) return;
    const { not_yet_from: later } = await call("forget", { ids: [memory.id] });
    (
      (element.nextElementSibling ?? element.previousElementSibling)?.querySelector("button") ??
      document.querySelector("h1")
    ).focus();
    element.remove();
    notice(later.length ? `Erased, but not yet from ${later.join(" or ")}. That follows by itself.` : "Erased.");
  }

  return element;
}

function history(shown) {
  const wordings = [shown, ...shown.history.toReversed()];
  return wordings.map((each) =>
    html(
      "div",
      {},
      html(
        "p",
        { class: "soft" },
        `${each.replaced_by ? "Earlier wording" : "Told"}: ${dayOf(each.at)}, ${timeOf(each.at)}`,
      ),
      each !== shown && html("p", { class: "words" }, each.text),
      each.clip &&
        html("audio", { controls: "", preload: "metadata", src: `/clip/${each.id}`, "aria-label": "The recording" }),
    ),
  );
}
