import { dropped } from "./problem";

/** The values of askdb's server-sent events, each of which is one line. A read may end anywhere. */
export async function* readEvents<Event>(body: ReadableStream<BufferSource>) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (;;) {
    const { done, value } = await reader.read().catch(() => Promise.reject(dropped()));
    if (done) return;
    const lines = value.split("\n");
    lines[0] = unfinished + (lines[0] ?? "");
    unfinished = lines.pop() ?? "";
    for (const line of lines) {
      if (line.startsWith("data:")) yield JSON.parse(line.slice("data:".length)) as Event;
    }
  }
}
