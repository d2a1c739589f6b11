import { api, dataOf } from "../api/client";
import { useAction, useLoad } from "../lib/hooks";
import { Button } from "../ui/Button";
import { ProblemNote } from "../ui/Note";

const load = (signal: AbortSignal) => dataOf(api.GET("/api/v1/readings", { signal }));

/** What the user said that a metric means, when askdb asked. */
export function Readings() {
  const { data, problem, reload } = useLoad(load);
  const forgetting = useAction();
  const forget = (metric: string) =>
    forgetting.run(() =>
      api.DELETE("/api/v1/readings", { params: { query: { metric } } }).then(reload),
    );

  if (!data?.readings.length) return <ProblemNote problem={problem} onRetry={reload} />;
  return (
    <section className="flex flex-col gap-2">
      <h3 className="font-medium">Meanings that you chose</h3>
      <ul className="divide-y rounded-lg border bg-card">
        {data.readings.map(({ database, metric, reading }) => (
          <li
            key={`${database} ${metric}`}
            className="flex items-center justify-between gap-3 py-1.5 pr-1.5 pl-3"
          >
            <span className="min-w-0 text-soft">
              <span className="text-ink">{metric}:</span> {reading}
            </span>
            <Button look="quiet" aria-label={`Forget ${metric}`} onClick={() => forget(metric)}>
              Forget
            </Button>
          </li>
        ))}
      </ul>
      <ProblemNote problem={forgetting.problem} />
    </section>
  );
}
