import { call, dayOf, fileName, form, heading, html } from "./common.js";

export function ask() {
  const log = html("div", { role: "log", "aria-label": "Conversation" });
  const field = html("input", {
    required: "",
    maxlength: 2000,
    autocomplete: "off",
    placeholder: "Where is the spare key?",
  });
  return [
    heading("Ask", "Type what you would say to the box: a question, or something to remember."),
    form("Your words", field, "Send", async () => {
      const { heard, reply, known, sources } = await call("say", { say: field.value });
      field.value = "";
      const origins = new Set(
        sources.map((each) => (each.document ? fileName(each.document) : `Told on ${dayOf(each.at)}`)),
      );
      const origin = known && html("p", { class: "soft" }, [...origins].join(" · "));
      log.prepend(
        html(
          "div",
          {},
          html("p", { class: "said" }, heard),
          html("div", { class: "card" }, html("p", { class: "words" }, reply), origin),
        ),
      );
    }),
    log,
  ];
}
