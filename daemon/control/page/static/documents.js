import { card } from "./card.js";
import { call, empty, form, heading, html, post } from "./common.js";

const MAX_BYTES = 50 * 2 ** 20;
const OUTCOMES = { added: "was added", replaced: "replaces its older version", unchanged: "was already here" };

export async function documents() {
  const outcomes = html("div", { role: "log", "aria-label": "Uploads" });
  const held = html("div", {}, await shelf());
  const field = html("input", { type: "file", multiple: "", required: "", accept: ".txt,.md,.pdf,.docx,.csv" });
  return [
    heading("Documents", "Manuals, letters and tables to answer from: text, Markdown, PDF, DOCX or CSV, up to 50 MB."),
    form("Choose files", field, "Upload", async () => {
      outcomes.replaceChildren();
      for (const file of field.files) outcomes.append(await uploaded(file));
      field.value = "";
      held.replaceChildren(await shelf());
    }),
    outcomes,
    html("h2", {}, "On the box"),
    held,
  ];
}

async function uploaded(file) {
  try {
    if (file.size > MAX_BYTES) throw new Error(`${file.name} is larger than the limit of 50 MB.`);
    const { outcome } = await post(`/upload?name=${encodeURIComponent(file.name)}`, file);
    return html("p", { class: "card well" }, `${file.name} ${OUTCOMES[outcome]}.`);
  } catch (error) {
    return html("p", { class: "card trouble" }, error.message);
  }
}

async function shelf() {
  const { memories } = await call("memories", { kind: "document", limit: 1000 });
  return memories.length
    ? html(
        "ul",
        { class: "plain" },
        memories.map((each) => card(each, { dated: true })),
      )
    : empty("None yet.");
}
