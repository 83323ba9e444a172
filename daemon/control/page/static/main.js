import { ask } from "./ask.js";
import { NotPaired, call, empty, form, heading, html, post } from "./common.js";
import { documents } from "./documents.js";
import { graph } from "./graph.js";
import { health } from "./health.js";
import { lists } from "./lists.js";
import { memories } from "./memories.js";

const SECTIONS = new Map(Object.entries({ ask, memories, lists, graph, documents, health }));
const main = document.querySelector("main");
const nav = document.querySelector("nav");

function pairing() {
  const code = html("input", { inputmode: "numeric", autocomplete: "one-time-code", required: "", maxlength: 20 });
  return [
    heading("Pair this browser", "Hold the box’s button and say “pair my phone”. It will say a code of six digits."),
    form("Code", code, "Pair", async () => {
      await post("/pair", { code: code.value });
      await show(true);
    }),
  ];
}

async function show(moved) {
  const wanted = location.hash;
  const [named, detail = ""] = wanted.slice(1).split("/");
  const name = SECTIONS.has(named) ? named : "ask";
  let content;
  try {
    if (nav.hidden) await call("status");
    nav.hidden = false;
    content = await SECTIONS.get(name)(decodeURIComponent(detail));
  } catch (error) {
    nav.hidden = error instanceof NotPaired;
    content = nav.hidden ? pairing() : [heading("Something went wrong"), empty(error.message)];
  }
  if (wanted !== location.hash) return;
  for (const link of nav.children) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  main.replaceChildren(html("div", {}, content));
  document.title = `${main.querySelector("h1").textContent} – Mynah`;
  if (moved) main.querySelector("h1").focus();
}

document.getElementById("skip").addEventListener("click", () => main.querySelector("h1").focus());
addEventListener("hashchange", () => show(true));
show(false);
