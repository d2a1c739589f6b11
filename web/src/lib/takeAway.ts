const MAX_NAME_CHARACTERS = 60;

/** `title` may be any text. */
export function download(content: Blob, title: string, extension: string) {
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["askdb"];
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content);
  link.download = `${Array.from(words.join("-")).slice(0, MAX_NAME_CHARACTERS).join("")}.${extension}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export async function copy(text: string) {
  if (isSecureContext) return navigator.clipboard.writeText(text);
  // Over plain HTTP to another machine, browsers offer only the old way.
  const fill = (event: ClipboardEvent) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  addEventListener("copy", fill, { once: true });
  // eslint-disable-next-line @typescript-eslint/no-deprecated
  if (!document.execCommand("copy")) throw new Error("the browser would not copy");
}
