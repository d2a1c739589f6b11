import { api } from "../api/client";
import { forgetThreads, historyChanges, threadOf } from "../conversation/threads";
import { navigate, route } from "../lib/route";

const DAY_MS = 86_400_000;

export async function renameConversation(conversation: string, title: string) {
  await api.PATCH("/api/v1/conversations/{conversation}", {
    params: { path: { conversation } },
    body: { title },
  });
  threadOf(conversation).update((thread) => ({ ...thread, title }));
  historyChanges.update((count) => count + 1);
}

export async function deleteConversation(conversation: string) {
  await api.DELETE("/api/v1/conversations/{conversation}", { params: { path: { conversation } } });
  if (route.get() === conversation) navigate(null);
  forgetThreads(conversation);
}

export async function deleteAllConversations() {
  await api.DELETE("/api/v1/conversations");
  navigate(null);
  forgetThreads();
}

/** The heading under which a conversation is listed. */
export function periodOf(time: string) {
  const day = new Date(time);
  const daysAgo = Math.round((new Date().setHours(0, 0, 0, 0) - day.setHours(0, 0, 0, 0)) / DAY_MS);
  if (daysAgo < 2) return daysAgo < 1 ? "Today" : "Yesterday";
  return daysAgo < 7
    ? "Last 7 days"
    : day.toLocaleDateString("en", { month: "long", year: "numeric" });
}
