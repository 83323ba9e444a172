import { newId } from "./box.js";
import { button, dialog, empty, form, html, labelled, notice, patch } from "./common.js";
import { change, hasLists, heldLists, syncLists, waiting } from "./outbox.js";
import { capital, t } from "./words.js";

export function lists() {
  const item = html("input", { required: "", "data-limit": 200, autocomplete: "off" });
  const name = html("input", {
    required: "",
    "data-limit": 60,
    autocomplete: "off",
    list: "names",
    value: t("shopping"),
  });
  const fields = [labelled(t("Item"), item, "grows"), labelled(t("List"), name, "short")];
  const [names, cards, unsent] = [html("datalist", { id: "names" }), html("div"), html("p", { class: "soft" })];
  const none = empty(t("No lists yet. Add something here, or say “add milk to the shopping list”."));
  const undo = button("", takeBack, { class: "quiet" });
  const bar = html("div", { class: "card row bar" }, unsent, undo);
  let done = [];
  let printed; // the name of the one list to print. A phone makes its preview after `print` has returned

  function make(made) {
    done.push(made);
    change(made);
  }

  function takeBack() {
    const { name, id, text, adds, ticked } = done.pop();
    change({ name, id, text, ticked: !ticked, undoes: { adds } });
  }

  function add() {
    const [text, list] = [item.value.trim(), name.value.trim().toLowerCase()];
    make({ name: list, id: newId(), text, adds: true });
    item.value = "";
    item.focus();
  }

  function printOnly(list) {
    printed = list.name;
    draw();
    print();
  }

  function card(list) {
    const entry = (ticked) => (each) => {
      const onchange = () => make({ name: list.name, ...each, ticked: !ticked });
      const box = html("input", { type: "checkbox", id: each.id, checked: ticked && "", onchange });
      return html("li", {}, html("label", {}, box, html("span", {}, each.text)));
    };
    const title = capital(list.name);
    const text = [title, ...list.items.map((each) => `- ${each.text}`)].join("\n");
    return html(
      "section",
      { class: "card", "aria-label": title },
      html(
        "div",
        { class: "row" },
        html("h2", {}, title),
        list.items.length > 0 &&
          html(
            "div",
            { class: "actions" },
            button(t("Copy"), (pressed) => copy(text, pressed), { class: "quiet" }),
            // iPhones want the ampersand, and others the question mark.
            html("a", { class: "quiet", href: `sms:?&body=${encodeURIComponent(text)}` }, t("Send as text")),
            button(t("Print"), () => printOnly(list), { class: "quiet" }),
          ),
      ),
      html("ul", { class: "plain checklist" }, list.items.map(entry(false)), list.ticked.map(entry(true))),
    );
  }

  function draw() {
    const [held, count, focused] = [heldLists(), waiting().length, document.activeElement.id];
    const ids = new Set(held.flatMap((list) => [...list.items, ...list.ticked].map((each) => each.id)));
    done = done.filter((each) => ids.has(each.id)); // the others have been erased or made private
    const last = done.at(-1);
    patch(cards, held, card);
    held.forEach((list, place) =>
      cards.children[place].classList.toggle("unprinted", (printed ?? list.name) !== list.name),
    );
    patch(
      names,
      held.map((list) => list.name),
      (value) => html("option", { value }),
    );
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
    none.hidden = held.length > 0 || !hasLists();
    unsent.textContent = count ? t("Waiting to be sent: {0}", count) : t("Saved on the box");
    undo.textContent = last ? t("Undo: {0}", last.text) : "";
    undo.hidden = !last;
    bar.hidden = !last && !count;
  }

  addEventListener("lists", draw);
  addEventListener("storage", draw); // another tab's
  addEventListener("popstate", () => (printed = null));
  draw();
  return {
    title: t("Lists"),
    lead: t("Keep this open in the shop. Ticks are sent when you are home."),
    view: [form(fields, t("Add"), add), names, none, cards, bar],
    refresh: syncLists,
  };
}

// Plain HTTP has no navigator.clipboard.
function copy(text, pressed) {
  const field = html("textarea", { readonly: "", rows: 8, "aria-label": t("The list as text") }, text);
  const select = () => (field.select(), field.setSelectionRange(0, text.length));
  document.body.append(field);
  field.className = "unseen";
  select();
  const isCopied = document.execCommand("copy");
  field.remove();
  field.className = "";
  pressed.focus();
  if (isCopied) return notice(t("Copied."));
  dialog(t("Select this, and copy it"), field);
  select();
}
