import { size } from "../lib/words";

/** `done` and `total` are bytes. */
export function ProgressBar({
  label,
  done,
  total,
}: {
  label: string;
  done: number;
  total: number;
}) {
  const percent = Math.min(100, Math.floor((100 * done) / total));
  return (
    <div className="flex max-w-md items-center gap-3 text-xs text-soft tabular-nums">
      <div
        role="progressbar"
        aria-label={label}
        aria-valuenow={percent}
        className="h-1.5 flex-1 overflow-hidden rounded-full bg-hover"
      >
        <div className="h-full bg-accent transition-[width]" style={{ width: `${percent}%` }} />
      </div>
      {size(done)} of {size(total)}
    </div>
  );
}
