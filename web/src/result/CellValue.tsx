import type { Value } from "../api/types";
import { spellOut } from "../lib/words";
import { CopyButton } from "../ui/CopyButton";
import type { Column } from "./columns";

/** The whole of the chosen cell, which the table may have rounded or cut. */
export function CellValue({ column, value }: { column?: Column; value: Value }) {
  const text = value === null ? "null" : String(value);
  return (
    <div
      role="note"
      aria-label="Whole value"
      tabIndex={-1}
      className="flex items-start gap-2 border-t bg-panel py-0.5 pr-1.5 pl-3.5 text-[13px] outline-none"
    >
      <p
        tabIndex={text.length > 200 ? 0 : undefined}
        className="max-h-48 min-w-0 flex-1 overflow-y-auto py-1.5 whitespace-pre-wrap"
      >
        <span className="mr-2 text-soft">{column?.name}</span>
        {spellOut(text)}
      </p>
      <CopyButton label="Copy the value" text={() => text} />
    </div>
  );
}
