import { themeChoice } from "./preferences";
import { Store } from "./store";

function media(query: string) {
  const list = matchMedia(query);
  const matches = new Store(list.matches);
  list.addEventListener("change", () => matches.set(list.matches));
  return matches;
}

export const fitsOnePanel = media("(min-width: 56rem)");
export const fitsTwoPanels = media("(min-width: 76rem)");
export const hasMouse = media("(pointer: fine)");
const prefersDark = media("(prefers-color-scheme: dark)");

export const isDark = new Store(false);

function applyTheme() {
  const choice = themeChoice.get() ?? "system";
  const dark = choice === "system" ? prefersDark.get() : choice === "dark";
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  isDark.set(dark);
}

export function followTheme() {
  themeChoice.subscribe(applyTheme);
  prefersDark.subscribe(applyTheme);
  applyTheme();
}
