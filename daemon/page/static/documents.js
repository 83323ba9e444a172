import { call, inTurn, post } from "./box.js";
import { card } from "./card.js";
import { changed, dialog, empty, fill, form, html, labelled, patch, soft, words } from "./common.js";
import { newest } from "./memories.js";
import { checkText } from "./transcript.js";
import { READS_PICTURES, t } from "./words.js";

const MAX_BYTES = 50 * 2 ** 20;
const PATIENCE_MS = 3 * 60 * 60_000; // a Pi is slow over a long scan
const POLL_MS = 1000;

export function documents() {
  const [log, shelf] = [html("div", { role: "log", "aria-label": t("Uploads") }), html("ul", { class: "plain" })];
  const field = html("input", { type: "file", multiple: "", required: "" });
  const camera = html("input", { type: "file", accept: "image/*", capture: "environment", required: "" });
  const subject = html("input", { required: "", maxlength: 80, placeholder: t("letter from the school") });
  const none = Object.assign(empty(t("None yet.")), { hidden: true });
  let queue = Promise.resolve();

  function enqueue(files) {
    for (const old of log.querySelectorAll(".well, .trouble")) old.remove();
    for (const file of files) {
      const row = log.appendChild(html("div", { class: "card" }, t("{0} is waiting its turn.", file.name)));
      queue = queue.then(() => upload(file, row));
    }
  }

  function submit() {
    enqueue(field.files);
    field.value = "";
  }

  // A camera's own name for it would be said in each answer.
  function submitPhoto() {
    const [photo] = camera.files;
    const suffix = photo.name.match(/\.\w+$/)?.[0] ?? ".jpg";
    enqueue([new File([photo], subject.value.trim().replaceAll("/", " ") + suffix)]);
    camera.value = subject.value = "";
  }

  return {
    title: t("Documents"),
    lead: t("Manuals, letters, recipes, tables, calendars and contacts, of up to 50 MB each."),
    view: [
      form(labelled(t("Choose files"), field), t("Upload"), submit),
      READS_PICTURES
        ? form([labelled(t("Or take a photo"), camera), labelled(t("What is it of?"), subject)], t("Read it"), submitPhoto)
        : soft(t("To have photos and scans read too, run “mynah setup --pictures” on the box.")),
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

  async function send(choice = {}) {
    onprogress({ loaded: 0, total: 1 });
    const path = `/upload?${new URLSearchParams({ name: file.name, ...choice })}`;
    let isOver = false;
    const poll = setInterval(async () => {
      const { done, of } = await call("reading").catch(() => ({}));
      if (of > 1 && !isOver) progress(t("Reading {0}: page {1} of {2}…", file.name, done + 1, of), done / of);
    }, POLL_MS);
    try {
      return await post(path, file, { onprogress, timeout: PATIENCE_MS });
    } finally {
      isOver = true;
      clearInterval(poll);
    }
  }

  try {
    if (file.size > MAX_BYTES) throw new Error(t("{0} is larger than the limit of 50 MB.", file.name));
    let result = await send();
    while (result.outcome === "taken") {
      fill(row, t("The box has a different document named {0}.", result.name));
      const choice = await choose(result.name, result.by);
      if (!choice) throw new Error(t("{0} was not added, since another document has that name.", file.name));
      result = await send(choice);
    }
    // As after `mynah import`, it can be searched once it is reported. If this fails, the box finishes by itself.
    const index = () => call("index_passages", {}, { timeout: PATIENCE_MS }).catch(() => 0);
    for (let left, most = 0; (left = await index());)
      progress(t("Indexing {0}…", file.name), 1 - left / (most = Math.max(most, left)));
    const leftOut = result.left_out.map((cause) => soft(t("Left out. {0}", cause)));
    fill(row, outcome(result, result.name ?? file.name), leftOut).classList.add("well");
    const isInView = row.isConnected && !document.querySelector("dialog") && !row.nextSibling;
    if (result.pictured && isInView) checkText(result.id).catch(() => {}); // its card offers the same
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

function outcome({ outcome, added, of, id }, name) {
  const counts = of !== undefined && t("{0}: {1} added, of {2}.", name, added, of);
  if (counts && !id) return counts;
  const said = { replaced: t("{0} replaces its older version.", name), added: t("{0} was added.", name) };
  return [said[outcome] ?? t("{0} was already here.", name), counts && soft(counts)];
}
