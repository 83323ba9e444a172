// Each section is built once, so it keeps what was typed. It has a `view`, and may have a `refresh`.

import { ask } from "./ask.js";
import { NOT_PAIRED, NO_REPLY, call, inPlainWords, inTurn, post } from "./box.js";
import { fill, form, heading, html, labelled, notice } from "./common.js";
import { documents } from "./documents.js";
import { graph } from "./graph.js";
import { health } from "./health.js";
import { lists } from "./lists.js";
import { memories } from "./memories.js";
import { dropLists, keepLists } from "./outbox.js";
import { schedule, showRinging } from "./schedule.js";
import { guardTaps } from "./taps.js";
import { dropWithdrawn } from "./withdrawals.js";
import { LANGUAGE, t } from "./words.js";

const PULSE_MS = 2000;
const PATIENCE_MS = 6000;
const SECTIONS = new Map(
  Object.entries({ ask, lists, schedule, memories, graph, documents, health }).map(([name, make]) => {
    const { title, lead, view, ...more } = make();
    return [`#${name}`, { title, view: html("div", {}, heading(title, lead), view), ...more }];
  }),
);
const [main, nav, problem, skip] = ["main", "nav", "#problem", "#skip"].map((name) => document.querySelector(name));

const code = html("input", { inputmode: "numeric", autocomplete: "one-time-code", required: "", "data-limit": 20 });
const pairing = html(
  "div",
  {},
  heading(
    t("Pair this browser"),
    t("Hold the box’s button and say “pair my phone”. It will say a code of six digits."),
  ),
  form(labelled(t("Code"), code), t("Pair"), async () => {
    await post("/pair", { code: code.value });
    code.value = "";
    await pulse();
  }),
);

let isPaired = true;
let state; // of the box, at the last pulse that was answered
let withdrawn; // it differs once anything more has been forgotten or made private
let checked; // the state in which the page last dropped what had been withdrawn
const current = () => SECTIONS.get(location.hash.split("/")[0]) ?? SECTIONS.get("#ask");

function show() {
  const view = isPaired ? current().view : pairing;
  nav.hidden = !isPaired;
  if (main.firstChild === view) return;
  const isFirst = !main.querySelector("h1");
  for (const link of nav.children) link.ariaCurrent = SECTIONS.get(link.hash) === current() ? "page" : null;
  main.replaceChildren(view);
  document.title = `${view.firstChild.textContent} – Mynah`;
  if (!isFirst) view.firstChild.focus();
}

function report(error) {
  const isDown = error?.status === NO_REPLY;
  problem.hidden = !error || error.status === NOT_PAIRED;
  const text = isDown ? t("The box can’t be reached, so this may be out of date.") : error ? inPlainWords(error) : "";
  if (problem.textContent !== text) problem.textContent = text;
  if (error) current().lost?.();
}

async function refresh() {
  const section = current();
  try {
    await section.refresh?.();
    section.shows = state;
    if (section === current() && state) report(null);
  } catch (error) {
    section.shows = null;
    if (section === current()) report(error);
  }
}

// A section that is out of sight must not keep the words either: it may next be opened with the box out of reach.
async function followWithdrawals(reply) {
  const others = [...SECTIONS.values()].filter((each) => each !== current() && "shows" in each && !each.isLive);
  const stale = withdrawn === reply.withdrawn ? [] : others;
  await Promise.all([dropWithdrawn(), ...stale.map((section) => section.refresh?.())]);
  [checked, withdrawn] = [reply.state, reply.withdrawn];
}

const pulse = inTurn(async () => {
  try {
    const reply = await call("pulse", {}, { timeout: PATIENCE_MS });
    const isNews = state !== reply.state;
    dispatchEvent(new Event("reached"));
    [isPaired, state] = [true, reply.state];
    if (checked !== state) followWithdrawals(reply).catch(() => {}); // the next pulse tries again
    showRinging(reply.ringing);
    keepLists(isNews);
    if (isNews || current().shows !== state || current().isLive) refresh();
  } catch (error) {
    state = null;
    showRinging([]);
    if (error.status === NOT_PAIRED) ((isPaired = false), dropLists());
    report(error);
  }
  show();
});

document.documentElement.lang = LANGUAGE;
nav.ariaLabel = t("Sections");
fill(
  nav,
  [...SECTIONS].map(([href, { title }]) => html("a", { href }, title)),
);
fill(skip, t("Skip to the content")).addEventListener("click", () => main.querySelector("h1").focus());
guardTaps();
addEventListener("popstate", () => {
  document.querySelectorAll("dialog").forEach((dialog) => dialog.close());
  notice("");
  if (!state || current().isLive) current().lost?.();
  show();
  refresh();
});
for (const event of ["changed", "online", "offline", "visibilitychange"]) addEventListener(event, pulse);
setInterval(() => document.hidden || pulse(), PULSE_MS);
pulse();
