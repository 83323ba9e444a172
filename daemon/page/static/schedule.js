import { call, caller, inTurn } from "./box.js";
import { button, changed, dialog, empty, form, html, labelled, notice, patch, sending, soft, words } from "./common.js";
import { capital, momentOf, t } from "./words.js";

const KINDS = {
  reminder: { label: t("Reminder"), group: t("Reminders"), example: t("every weekday at 8am") },
  timer: { label: t("Timer"), group: t("Timers"), example: t("10 minutes") },
  alarm: { label: t("Alarm"), group: t("Alarms"), example: t("tomorrow at 7am") },
  event: { label: t("Event"), group: t("Calendar"), example: t("Friday at 3pm") },
  message: { label: t("Message"), group: t("Messages") },
};
const ORDER = ["timer", "alarm", "reminder", "event", "message"];
const CHANGES = {
  done: t("Done"),
  snooze: t("Snooze"),
  pause: t("Pause"),
  resume: t("Resume"),
  extend: t("+1 min"),
  skip: t("Skip next"),
  loud: t("Ring in quiet hours"),
  move: t("Move"),
  reword: t("Rename"),
  cancel: t("Remove"),
};

const field = (more = {}) => html("input", { required: "", "data-limit": 2000, autocomplete: "off", ...more });

export function schedule() {
  const groups = ORDER.map((kind) => {
    const list = html("ul", { class: "plain" });
    return { kind, list, section: html("section", { hidden: "" }, html("h2", {}, KINDS[kind].group), list) };
  });
  const none = Object.assign(empty(t("Nothing is scheduled.")), { hidden: true });
  const ends = new Map(); // by the phone's clock, which need not agree with the box's

  function count() {
    for (const face of groups[0].list.querySelectorAll(".clock")) {
      const left = Math.max(0, Math.round(ends.get(face.dataset.id)()));
      const parts = [Math.floor(left / 3600), Math.floor(left / 60) % 60, left % 60].slice(left < 3600 ? 1 : 0);
      face.textContent = parts.map((part, n) => String(part).padStart(n ? 2 : 1, "0")).join(":");
    }
  }

  const refresh = inTurn(async () => {
    const [{ scheduled }, at] = [await call("scheduled"), Date.now()];
    const entries = scheduled.map(({ seconds_left: left, ...entry }) => {
      if (entry.kind !== "timer") return entry;
      ends.set(entry.id, () => left - (entry.next ? (Date.now() - at) / 1000 : 0));
      return { ...entry, when: entry.next ? "" : t("Paused") };
    });
    for (const { kind, list, section } of groups) {
      patch(
        list,
        entries.filter((entry) => entry.kind === kind),
        card,
      );
      section.hidden = !list.children.length;
    }
    none.hidden = entries.length > 0;
    count();
  });

  setInterval(count, 500);
  const calendar = html("a", { href: "/calendar.ics", download: "mynah.ics" }, t("Download the calendar (.ics)"));
  return {
    title: t("Schedule"),
    lead: t("All that is to come. Private entries are not shown here."),
    view: [adding(), none, groups.map((group) => group.section), html("p", {}, calendar)],
    refresh,
  };
}

// Says what a change did, and offers to take it back.
function tell({ reply, undo }) {
  const send = caller();
  notice(reply, undo && (async () => (await send("undo_schedule", { change: undo })).reply));
}

function adding() {
  const options = Object.entries(KINDS).map(([value, { label }]) => html("option", { value }, label));
  const kind = html("select", { onchange: fit }, options);
  const [what, when, to, send] = [field(), field(), field({ "data-limit": 100 }), caller()];
  const fields = [
    labelled(t("Kind"), kind, "short"),
    labelled(t("What"), what),
    labelled(t("When"), when, "long"),
    labelled(t("For"), to, "long"),
  ];

  function fit() {
    const isMessage = kind.value === "message";
    when.parentNode.hidden = when.disabled = isMessage;
    to.parentNode.hidden = to.disabled = !isMessage;
    when.placeholder = KINDS[kind.value].example ?? "";
    what.required = !["timer", "alarm"].includes(kind.value);
  }

  fit();
  return form(fields, t("Add"), () =>
    sending([what, to.disabled ? when : to], async () => {
      const done = await (to.disabled
        ? send("schedule", { kind: kind.value, when: when.value, what: what.value })
        : send("leave_message", { to: to.value, what: what.value }));
      tell(done);
      changed();
    }),
  );
}

function actions(entry, changes) {
  const send = caller();
  const [when, what] = [field({ placeholder: KINDS[entry.kind].example }), field({ value: entry.text })];
  const make = async (change, given = {}) =>
    tell(await send("reschedule", { id: entry.id, version: entry.version, change, ...given }));
  const asking = (title, content, choices) => () =>
    dialog(title, [words(entry.text), content], choices, { about: entry.id });
  const move = (label, scope) => ({ label, run: () => make("move", { when: when.value, scope }) });
  const moves =
    entry.scopes?.length > 1 ? [move(t("This one"), "one"), move(t("All of them"), "all")] : [move(t("Save"))];
  const reword = () =>
    what.value.trim() === entry.text ? notice(t("Nothing was changed.")) : make("reword", { what: what.value });
  const special = {
    move: asking(t("Move"), [repetition(entry), labelled(t("New time"), when)], moves),
    reword: asking(t("Rename"), labelled(t("New words"), what), [{ label: t("Save"), run: reword }]),
    extend: () => make("extend", { when: t("1 minute") }).finally(changed),
    cancel: asking(t("Remove this?"), repetition(entry), [
      { label: t("Remove"), danger: true, run: () => make("cancel") },
    ]),
  };
  const buttons = changes.map((change) =>
    button(CHANGES[change], special[change] ?? (() => make(change).finally(changed)), {
      class: change === "cancel" ? "quiet danger" : "quiet",
      "aria-label": `${CHANGES[change]}: ${entry.text.slice(0, 80)}`,
    }),
  );
  return html("div", { class: "actions" }, buttons);
}

const repetition = (entry) => entry.repetition && soft(t("Repeats: {0}", entry.repetition));

function card(entry) {
  const about = entry.to ? t("For {0}, left {1}", capital(entry.to), entry.when) : capital(entry.when);
  return html(
    "li",
    { class: entry.ringing ? "card due" : "card" },
    entry.kind === "timer" && html("p", { class: "clock", "data-id": entry.id }),
    words(entry.text),
    soft(about, entry.ringing && t("Due now")),
    entry.kind === "event" && repetition(entry), // any other says so in its `when`
    entry.repeats && entry.kind !== "event" && !entry.ringing && soft(t("Next: {0}", momentOf(entry.next))),
    actions(entry, entry.changes),
  );
}

// Above whichever section is open.
export function showRinging(entries) {
  const shown = entries.map(({ id, kind, text, version }) => ({ id, kind, text, version }));
  patch(document.getElementById("ringing"), shown, (entry) => {
    const text = entry.kind === "reminder" ? t("Reminder: {0}", entry.text) : t("Time is up: {0}", entry.text);
    return html("div", { class: "card row due" }, words(text), actions(entry, ["snooze", "done"]));
  });
}
