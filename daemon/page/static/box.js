// Requests to the box. Plain HTTP is no secure context, so nothing here may need one.

import { t } from "./words.js";

const READ_MS = 20_000;
const WORK_MS = 120_000;
export const [NO_REPLY, NOT_PAIRED, CHANGED, DONE_BEFORE] = [0, 401, 409, 410];

// An error whose message is a plain sentence for the person. One from a request has the reply's `status`.
export class Refusal extends Error {
  constructor(message, status = null) {
    super(message);
    this.status = status;
  }
}

// Any other error is a fault in this code. Its own words are for the browser's console.
export function inPlainWords(error) {
  if (error instanceof Refusal) return error.message;
  reportError(error);
  return t("Something went wrong on this page. Reload it.");
}

// It is an XMLHttpRequest because fetch can't follow an upload.
export function post(path, body, { key, timeout = key ? WORK_MS : READ_MS, onprogress } = {}) {
  const isFile = body instanceof Blob;
  const request = Object.assign(new XMLHttpRequest(), { responseType: "json", timeout });
  request.open("POST", path);
  request.setRequestHeader("Content-Type", isFile ? "application/octet-stream" : "application/json");
  if (key) request.setRequestHeader("Idempotency-Key", key);
  if (onprogress) request.upload.onprogress = onprogress;
  request.send(isFile ? body : JSON.stringify(body));
  return new Promise((resolve, reject) => {
    request.onloadend = () => {
      const { status, response } = request;
      if (status === 200 && response !== null) return resolve(response);
      // Words that are not the box's own are a network's, such as a shop's sign-in page.
      reject(
        response?.error ? new Refusal(response.error, status) : new Refusal(t("The box can’t be reached."), NO_REPLY),
      );
    };
  });
}

export const call = (method, given = {}, options = {}) => post(`/api/${method}`, given, options);

export const newId = () =>
  "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, () =>
    (crypto.getRandomValues(new Uint8Array(1))[0] % 16).toString(16),
  );

// Gives a `call` for changes. If one had no reply, the same again bears its key, and the box does the work once.
export function caller() {
  let last = {};
  return async (method, given) => {
    const request = JSON.stringify([method, given]);
    if (last.request !== request) last = { request, key: newId() };
    try {
      const result = await call(method, given, { key: last.key });
      last = {};
      return result;
    } catch (error) {
      if (error.status !== NO_REPLY) last = {};
      throw error;
    }
  };
}

// Runs one at a time, so that an older reply never overwrites a newer. Calls made meanwhile share the next run.
export function inTurn(action) {
  let last = Promise.resolve();
  let next;
  const run = () => ((next = null), action());
  return () => (next ??= last = last.then(run, run));
}
