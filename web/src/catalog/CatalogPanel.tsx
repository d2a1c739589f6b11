import { X } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";

import type { Table } from "../api/types";
import { useSettled } from "../lib/hooks";
import { count } from "../lib/words";
import { Button, IconButton, Spinner } from "../ui/Button";
import { SearchField } from "../ui/fields";
import { Fold } from "../ui/Fold";
import { ProblemNote } from "../ui/Note";
import { matcher, tableName, useMetrics, useSchema } from "./catalog";
import { Columns } from "./Columns";
import { MetricDefinition } from "./MetricDefinition";

const PAGE = 100;
const ROW = "px-1.5 py-1.5 hover:bg-hover";

/** Tables that fit by name come first. The others show only their columns that fit. */
function findTables(tables: Table[], search: string) {
  const matches = matcher(search);
  const found = tables.map((table) => {
    const name = tableName(table);
    const isNamed = matches(name, table.comment);
    const columns = table.columns.filter(
      (each) => isNamed || matches(name, each.name, each.comment),
    );
    return { table, isNamed, columns };
  });
  return [
    ...found.filter((each) => each.isNamed),
    ...found.filter((each) => !each.isNamed && each.columns.length > 0),
  ];
}

function Group({ title, children }: { title: string; children: ReactNode[] }) {
  const [limit, setLimit] = useState(PAGE);
  if (children.length === 0) return null;
  return (
    <section className="pb-3">
      <h3 className="px-2 py-1.5 caption">{count(children.length, title)}</h3>
      {children.slice(0, limit)}
      {children.length > limit && (
        <Button look="quiet" onClick={() => setLimit(limit + PAGE)}>
          Show more
        </Button>
      )}
    </section>
  );
}

export function CatalogPanel({ sessionId, onClose }: { sessionId: string; onClose: () => void }) {
  const [typed, setTyped] = useState("");
  const search = useSettled(typed);
  const schema = useSchema(sessionId);
  const allMetrics = useMetrics(sessionId);
  const tables = useMemo(
    () => findTables(schema.data?.tables ?? [], search),
    [schema.data, search],
  );
  const matches = matcher(search);
  const metrics = (allMetrics.data ?? []).filter((each) =>
    matches(each.name, each.display_name, each.definition, ...each.aliases),
  );
  const failed = [schema, allMetrics].find((each) => each.problem);

  return (
    <>
      <div className="flex h-13 shrink-0 items-center justify-between pr-2 pl-4">
        <h2 className="font-semibold">Data</h2>
        <IconButton label="Close the data browser" icon={X} onClick={onClose} />
      </div>
      <div className="px-3 pb-2">
        <SearchField
          label="Search the data"
          placeholder="Table, column or metric"
          value={typed}
          onText={setTyped}
        />
      </div>
      <div className="relative flex-1 overflow-y-auto px-2 pt-1">
        <ProblemNote problem={failed?.problem} onRetry={failed?.reload} />
        {schema.isLoading && (
          <p className="flex items-center gap-2 p-2 text-soft">
            <Spinner /> Reading the schema
          </p>
        )}
        <Group title="table">
          {tables.map(({ table, isNamed, columns }) => (
            <Fold
              key={`${table.schema}.${table.name} ${String(isNamed)}`}
              startsOpen={!isNamed}
              className={ROW}
              summary={
                <>
                  <span className="min-w-0 flex-1">{tableName(table)}</span>
                  <span className="shrink-0 text-xs text-soft tabular-nums">
                    {table.kind === "view"
                      ? "view"
                      : table.row_estimate !== null && `~${count(table.row_estimate, "row")}`}
                  </span>
                </>
              }
            >
              <Columns table={table} columns={columns} />
            </Fold>
          ))}
        </Group>
        <Group title="metric">
          {metrics.map((metric) => (
            <Fold
              key={metric.name}
              className={ROW}
              summary={<span className="min-w-0">{metric.name}</span>}
            >
              <div className="pr-2 pb-2 pl-7">
                <MetricDefinition metric={metric} />
              </div>
            </Fold>
          ))}
        </Group>
        {schema.data && tables.length + metrics.length === 0 && (
          <p className="p-2 text-soft">Nothing matches.</p>
        )}
      </div>
    </>
  );
}
