import { call, inTurn, post } from "./box.js";
import { card } from "./card.js";
import { changed, dialog, empty, fill, form, html, labelled, patch, words } from "./common.js";
import { newest } from "./memories.js";
import { t } from "./words.js";

const MAX_BYTES = 50 * 2 ** 20;
const PATIENCE_MS = 30 * 60_000;

export function documents() {
  const [log, shelf] = [html("div", { role: "log", "aria-label": t("Uploads") }), html("ul", { class: "plain" })];
  const field = html("input", { type: "file", multiple: "", required: "" });
  const none = Object.assign(empty(t("None yet.")), { hidden: true });
  let queue = Promise.resolve();

  function submit() {
    for (const old of log.querySelectorAll(".well, .trouble")) old.remove();
    for (const file of field.files) {
      const row = log.appendChild(empty(t("{0} is waiting its turn.", file.name)));
      queue = queue.then(() => upload(file, row));
    }
    field.value = "";
  }

  return {
    title: t("Documents"),
    lead: t("Manuals, letters and tables to answer from: text, Markdown, PDF, DOCX or CSV, up to 50 MB."),
    view: [
      form(labelled(t("Choose files"), field), t("Upload"), submit),
      log,
      html("h2", {}, t("On the box")),
      none,
      shelf,
    ],
    refresh: inTurn(async () => {
      const held = await newest("document", Infinity);
      patch(shelf, held, (each) => card(each, { dated: true }));
      none.hidden = held.length > 0;
    }),
  };
}

async function upload(file, row) {
  const progress = (text, value = false) => fill(row, text, html("progress", { value, "aria-label": text }));
  const onprogress = ({ loaded, total }) =>
    loaded < total ? progress(t("Sending {0}…", file.name), loaded / total) : progress(t("Reading {0}…", file.name));

  function send(choice = {}) {
    onprogress({ loaded: 0, total: 1 });
    const path = `/upload?${new URLSearchParams({ name: file.name, ...choice })}`;
    return post(path, file, { onprogress, timeout: PATIENCE_MS });
  }

  try {
    if (file.size > MAX_BYTES) throw new Error(t("{0} is larger than the limit of 50 MB.", file.name));
    let result = await send();
    while (result.outcome === "taken") {
      fill(row, t("The box has a different document named {0}.", file.name));
      const choice = await choose(file.name, result.by);
      if (!choice) throw new Error(t("{0} was not added, since another document has that name.", file.name));
      result = await send(choice);
    }
    // As after `mynah import`, it can be searched once it is reported. If this fails, the box finishes by itself.
    const index = () => call("index_passages", {}, { timeout: PATIENCE_MS }).catch(() => 0);
    for (let left, most = 0; (left = await index());)
      progress(t("Indexing {0}…", file.name), 1 - left / (most = Math.max(most, left)));
    fill(row, outcome(result, result.name ?? file.name)).classList.add("well");
  } catch (error) {
    fill(row, error.message).classList.add("trouble");
  }
  changed();
}

async function choose(name, id) {
  let choice;
  await dialog(t("The box has a different document named {0}.", name), words(t("Replacing erases the older one.")), [
    { label: t("Keep both"), run: () => (choice = { keep_both: 1 }) },
    { label: t("Replace"), danger: true, run: () => (choice = { replace: id }) },
  ]);
  return choice;
}

function outcome({ outcome, added, of }, name) {
  if (of !== undefined) return t("{0}: {1} added, of {2}.", name, added, of);
  if (outcome === "replaced") return t("{0} replaces its older version.", name);
  return outcome === "added" ? t("{0} was added.", name) : t("{0} was already here.", name);
}
