// Sends files one at a time. Each stays on the phone, under its name, until the box has taken or refused it.

import { NO_REPLY, Refusal, call, inPlainWords, newId, post } from "./box.js";
import { button, changed, dialog, fill, html, soft, words } from "./common.js";
import { checkText } from "./transcript.js";
import { discard, keep, unsent } from "./unsent.js";
import { inTheOpen, watch } from "./withdrawals.js";
import { t } from "./words.js";

const MAX_BYTES = 50 * 2 ** 20;
const PATIENCE_MS = 3 * 60 * 60_000; // a Pi is slow over a long scan
const POLL_MS = 1000;
const MOST_TRIES = 5; // by itself, since the file may be what breaks the link
const UNREADABLE = 400;

export function uploads() {
  const log = html("div", { role: "log", "aria-label": t("Uploads") });
  const stalled = new Set(); // a retry for each that is waiting for the box
  let queue = Promise.resolve();

  function enqueue(upload) {
    const { name } = upload.file;
    const row = log.appendChild(html("div"));
    let tries = 0;

    function start() {
      stalled.delete(start);
      fill(row, t("{0} is waiting its turn.", name)).className = "card";
      queue = queue.then(() => take(upload, row).catch(failed).finally(changed));
    }

    function giveUp() {
      stalled.delete(start);
      row.remove();
      return discard(upload);
    }

    function failed(error) {
      if (error.status === UNREADABLE) {
        fill(row, error.message).className = "card trouble";
        return discard(upload);
      }
      const isDown = error.status === NO_REPLY && ++tries < MOST_TRIES;
      if (isDown) stalled.add(start);
      const action = (label, run, more) => button(label, run, { class: more, "aria-label": `${label}: ${name}` });
      fill(
        row,
        words(t("{0} was not added.", name)),
        soft(isDown ? t("It is kept on this phone, and is sent when the box can be reached.") : inPlainWords(error)),
        html(
          "div",
          { class: "actions" },
          action(t("Try again"), start, "quiet"),
          action(t("Discard"), giveUp, "quiet danger"),
        ),
      ).className = "card due";
    }
    start();
  }

  function add(files) {
    for (const old of log.querySelectorAll(".well, .trouble")) old.remove();
    for (const file of files) {
      const upload = { id: newId(), key: newId(), file };
      if (file.size <= MAX_BYTES) keep(upload);
      enqueue(upload);
    }
  }

  addEventListener("reached", () => [...stalled].forEach((retry) => retry()));
  unsent().then((left) => left.forEach(enqueue));
  return { log, add };
}

async function take(upload, row) {
  const { file } = upload;
  const progress = (text, value = false) => fill(row, text, html("progress", { value, "aria-label": text }));
  let result = await send(upload, progress);
  while (result.outcome === "taken") {
    const clash = t("The box has a different document named {0}.", result.name);
    fill(row, clash);
    const choice = await choose(clash, result.by);
    if (!choice) throw new Refusal(clash);
    result = await send(upload, progress, choice);
  }
  await discard(upload);
  // As after `mynah import`, it can be searched once it is reported. If this fails, the box finishes by itself.
  const index = () => call("index_passages", {}, { timeout: PATIENCE_MS }).catch(() => 0);
  for (let left, most = 0; (left = await index());)
    progress(t("Indexing {0}…", file.name), 1 - left / (most = Math.max(most, left)));
  const leftOut = result.left_out.map((cause) => soft(t("Left out. {0}", cause)));
  fill(row, outcome(result, result.name ?? file.name), leftOut).className = "card well";
  if (result.id) watch(inTheOpen(result.id), () => row.remove());
  const isInView = row.isConnected && !document.querySelector("dialog") && !row.nextSibling;
  if (result.pictured && isInView) checkText(result.id).catch(() => {}); // its card offers the same
}

// It keeps its key until a reply comes, so a file that the box did take, and has since forgotten, does not return.
async function send(upload, progress, choice = {}) {
  const { file, key } = upload;
  if (file.size > MAX_BYTES) throw new Refusal(t("{0} is larger than the limit of 50 MB.", file.name), UNREADABLE);
  const onprogress = ({ loaded, total }) =>
    loaded < total ? progress(t("Sending {0}…", file.name), loaded / total) : progress(t("Reading {0}…", file.name));
  onprogress({ loaded: 0, total: 1 });
  const path = `/upload?${new URLSearchParams({ name: file.name, ...choice })}`;
  let isOver = false;
  const poll = setInterval(async () => {
    const { done, of } = await call("reading").catch(() => ({}));
    if (of > 1 && !isOver) progress(t("Reading {0}: page {1} of {2}…", file.name, done + 1, of), done / of);
  }, POLL_MS);
  try {
    upload.key = newId();
    return await post(path, file, { key, onprogress, timeout: PATIENCE_MS });
  } catch (error) {
    if (error.status === NO_REPLY) upload.key = key;
    throw error;
  } finally {
    isOver = true;
    clearInterval(poll);
  }
}

async function choose(title, id) {
  let choice;
  await dialog(title, words(t("Replacing erases the older one.")), [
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
