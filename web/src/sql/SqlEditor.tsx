import { isComposing } from "../lib/keys";
import { Coloured } from "./SqlText";

interface Props {
  sql: string;
  onChange: (sql: string) => void;
  onRun: () => void;
}

/** A see-through text box over the coloured text, which also gives it its height. */
export function SqlEditor({ sql, onChange, onRun }: Props) {
  return (
    <div className="relative rounded-lg border border-edge bg-card">
      <pre aria-hidden translate="no" className="min-h-20 px-3 py-2 code">
        <Coloured sql={sql + "\n"} />
      </pre>
      <textarea
        aria-label="SQL"
        autoFocus
        spellCheck={false}
        autoCapitalize="off"
        autoCorrect="off"
        value={sql}
        onChange={(event) => onChange(event.target.value)}
        onKeyDown={(event) => {
          if (event.key === "Enter" && (event.metaKey || event.ctrlKey) && !isComposing(event))
            onRun();
        }}
        className="absolute inset-0 size-full resize-none overflow-hidden rounded-lg px-3 py-2 code text-transparent caret-ink selection:bg-accent/25"
      />
    </div>
  );
}
