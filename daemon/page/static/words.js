// Labels, days and times in the home's language.

import home from "/words.js";

export const LANGUAGE = home.code;
export const READS_PICTURES = home.pictures;
const LOCALE = navigator.language.startsWith(LANGUAGE) ? navigator.language : LANGUAGE;

export const t = (english, ...blanks) => (home.labels[english] ?? english).replace(/\{(\d)\}/g, (_, n) => blanks[n]);
export const dayOf = (at) => new Date(at).toLocaleDateString(LOCALE, { dateStyle: "full" });
export const timeOf = (at) => new Date(at).toLocaleTimeString(LOCALE, { timeStyle: "short" });
export const momentOf = (at) => t("{0}, {1}", dayOf(at), timeOf(at));
export const capital = (text) => text.replace(/^./, (first) => first.toUpperCase());
export const fileName = (path) => path.split("/").pop();
