import { DONE_BEFORE, caller, inPlainWords } from "./box.js";
import { button, changed, fill, form, html, labelled, notice, soft, words } from "./common.js";
import { dropWithdrawn, watch, watchAnything } from "./withdrawals.js";
import { dayOf, fileName, t } from "./words.js";

const SECRETS_STAY_MS = 120_000; // as long as the box remembers who is speaking

export function ask() {
  const log = html("div", { role: "log", "aria-label": t("Conversation") });
  const placeholder = t("Where is the spare key?");
  const field = html("input", { required: "", "data-limit": 2000, autocomplete: "off", placeholder });
  let queue = Promise.resolve(); // each turn may lean on the one before
  let failed; // the last turn, if it did

  // Its words stay in the log if it fails, and until a memory that it quotes is forgotten or made private.
  function turn(say) {
    const [answer, send] = [html("div", { class: "card" }), caller()];
    const element = html("div", {}, html("p", { class: "said" }, say), answer);
    log.prepend(element);

    function show({ reply, known, sources, marks, withdraws, private: isSecret }) {
      if (withdraws) {
        notice(reply);
        return element.remove();
      }
      const origins = sources.map((each) =>
        each.document ? fileName(each.document) : t("Told on {0}", dayOf(each.at)),
      );
      fill(answer, words(reply), known && soft(...new Set(origins)));
      watch(marks, () => element.remove());
      if (isSecret) setTimeout(() => element.remove(), SECRETS_STAY_MS);
      dropWithdrawn().catch(() => {}); // a reply that was slow, or sent again, may be out of date already
    }

    async function attempt() {
      try {
        show(await send("say", { say }));
        changed();
      } catch (error) {
        const mayRetry = error.status !== DONE_BEFORE;
        fill(answer, html("p", { class: "error" }, inPlainWords(error)), mayRetry && button(t("Send again"), start));
        if (!mayRetry) await watchAnything(() => element.remove());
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
    else turn(say);
  }

  return {
    title: t("Ask"),
    lead: t("Type what you would say to the box: a question, or something to remember."),
    view: [form(labelled(t("Your words"), field), t("Send"), submit), log],
  };
}
