import { DONE_BEFORE, caller } from "./box.js";
import { button, changed, fill, form, html, labelled, soft, words } from "./common.js";
import { dayOf, fileName, t } from "./words.js";

export function ask() {
  const log = html("div", { role: "log", "aria-label": t("Conversation") });
  const placeholder = t("Where is the spare key?");
  const field = html("input", { required: "", maxlength: 2000, autocomplete: "off", placeholder });
  let queue = Promise.resolve(); // each turn may lean on the one before
  let failed; // the last turn, if it did

  // Its words stay in the log whatever becomes of it.
  function turn(say) {
    const [answer, send] = [html("div", { class: "card" }), caller()];
    const element = html("div", {}, html("p", { class: "said" }, say), answer);
    log.prepend(element);

    async function attempt() {
      try {
        const { reply, known, sources } = await send("say", { say });
        const origins = sources.map((each) =>
          each.document ? fileName(each.document) : t("Told on {0}", dayOf(each.at)),
        );
        fill(answer, words(reply), known && soft(...new Set(origins)));
        element.dataset.sources = JSON.stringify(sources.flatMap((each) => [each.id, each.document]));
        changed();
      } catch (error) {
        const mayRetry = error.status !== DONE_BEFORE;
        fill(answer, html("p", { class: "error" }, error.message), mayRetry && button(t("Send again"), start));
        if (mayRetry && log.firstChild === element) failed = { say, start };
      }
    }

    function start() {
      failed = null;
      fill(answer, soft(t("Waiting for the box…")));
      queue = queue.then(attempt);
    }
    start();
  }

  function submit() {
    const say = field.value.trim();
    field.value = "";
    if (failed?.say === say) failed.start();
    else if (say) turn(say);
  }

  addEventListener("erased", ({ detail: idOrPath }) => {
    for (const each of [...log.children]) if (JSON.parse(each.dataset.sources ?? "[]").includes(idOrPath)) each.remove();
  });
  return {
    title: t("Ask"),
    lead: t("Type what you would say to the box: a question, or something to remember."),
    view: [form(labelled(t("Your words"), field), t("Send"), submit), log],
  };
}
