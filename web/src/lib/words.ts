const NUMBER = new Intl.NumberFormat("en-US");
// eslint-disable-next-line no-control-regex
const UNSEEN = /[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u200b\u2028-\u202e\u2066-\u2069]/g;

export const count = (amount: number, noun: string) =>
  `${NUMBER.format(amount)} ${noun}${amount === 1 ? "" : "s"}`;

export function duration(milliseconds: number) {
  if (milliseconds < 1) return "<1 ms";
  if (milliseconds < 999.5) return `${Math.round(milliseconds)} ms`;
  if (milliseconds < 59_950) return `${(milliseconds / 1000).toFixed(1)} s`;
  const seconds = Math.round(milliseconds / 1000);
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

export const size = (bytes: number) =>
  bytes < 1e9
    ? `${(bytes / 1e6).toFixed(bytes < 1e7 ? 1 : 0)} MB`
    : `${(bytes / 1e9).toFixed(1)} GB`;

/** The server's messages begin in lower case, and have no full stop. A name keeps its case. */
export const sentence = (text: string) =>
  text.replace(/^(?!askdb)[a-z](?=[a-z]* )/, (first) => first.toUpperCase()) +
  (/[.?!。？！]$/.test(text) ? "" : ".");

/** Characters that cannot be seen, or that reorder their neighbours, could disguise a value. */
export const spellOut = (text: string) =>
  text.replace(UNSEEN, (unseen) => `\\u${unseen.charCodeAt(0).toString(16).padStart(4, "0")}`);

export const moment = (time: string) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
