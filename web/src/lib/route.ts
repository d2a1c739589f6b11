import type { MouseEvent } from "react";

import { Store } from "./store";

function conversationInAddress() {
  const escaped = /^\/c\/([^/]+)$/.exec(location.pathname)?.[1];
  try {
    return escaped === undefined ? null : decodeURIComponent(escaped);
  } catch {
    return null;
  }
}

/** The conversation in the address bar; null at the start page. */
export const route = new Store(conversationInAddress());
addEventListener("popstate", () => route.set(conversationInAddress()));

const pathOf = (id: string | null) => (id === null ? "/" : `/c/${encodeURIComponent(id)}`);

export function navigate(id: string | null) {
  if (id !== route.get()) history.pushState(null, "", pathOf(id));
  route.set(id);
}

/** The props of a link that stays in the page, unless it is opened in another tab. */
export const linkTo = (id: string | null) => ({
  href: pathOf(id),
  onClick: (event: MouseEvent) => {
    if (event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    navigate(id);
  },
});
