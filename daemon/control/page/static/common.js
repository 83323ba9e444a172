// What every section uses. Text goes in only as text nodes, never as markup.

export class NotPaired extends Error {}

export async function post(path, body) {
  const isFile = body instanceof Blob;
  const response = await fetch(path, {
    method: "POST",
    headers: { "Content-Type": isFile ? "application/octet-stream" : "application/json" },
    body: isFile ? body : JSON.stringify(body),
  }).catch(() => {
    throw new Error("The box can't be reached.");
  });
  const result = await response.json().catch(() => ({ error: `The box refused that (${response.statusText}).` }));
  if (!response.ok) throw new (response.status === 401 ? NotPaired : Error)(result.error);
  return result;
}

export const call = (method, given = {}) => post(`/api/${method}`, given);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), reporting(value));
    else if (value !== false) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

export const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

let fading;
export function notice(text) {
  const place = document.getElementById("notice");
  place.textContent = text;
  clearTimeout(fading);
  fading = setTimeout(() => (place.textContent = ""), 10_000);
}

export const reporting = (action) => async (event) => {
  try {
    await action(event);
  } catch (error) {
    if (error instanceof NotPaired) location.reload();
    else notice(error.message);
  }
};

// One labelled field and its button. `submit` is given the field.
export function form(label, field, button, submit) {
  field.id = `field-${label.replace(/\W/g, "")}`;
  const element = html(
    "form",
    { onsubmit },
    html("label", { for: field.id }, label),
    field,
    html("button", {}, button),
  );
  async function onsubmit(event) {
    event.preventDefault();
    if (element.ariaBusy === "true") return;
    element.ariaBusy = "true";
    try {
      await submit(field);
    } finally {
      element.ariaBusy = "false";
    }
  }
  return element;
}

// Resolves to whether it was agreed to. Cancel comes first, so that a stray Enter does no harm.
export function agreed(title, content, action, danger = false) {
  const choices = [
    html("button", { class: "quiet", value: "" }, "Cancel"),
    html("button", { class: danger && "danger", value: "yes" }, action),
  ];
  const dialog = html(
    "dialog",
    { "aria-label": title },
    html("h2", {}, title),
    content,
    html("form", { method: "dialog" }, choices),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    }),
  );
}

export const heading = (title, lead) => [html("h1", { tabindex: -1 }, title), html("p", { class: "lead" }, lead)];
export const empty = (text) => html("p", { class: "card" }, text);
export const fileName = (path) => path.split("/").pop();
export const dayOf = (at) => new Date(at).toLocaleDateString(undefined, { dateStyle: "full" });
export const timeOf = (at) => new Date(at).toLocaleTimeString(undefined, { timeStyle: "short" });
