import { Download } from "lucide-react";
import { useMemo, useState } from "react";

import { Warnings } from "../answer/Warnings";
import type { Cell, Chart, Query, Row } from "../api/types";
import { ChartPanel } from "../chart/ChartPanel";
import { type StoredResult, useChart } from "../chart/useChart";
import { useHasBeenNear } from "../lib/hooks";
import { download } from "../lib/takeAway";
import { count, duration } from "../lib/words";
import { IconButton } from "../ui/Button";
import { CopyButton } from "../ui/CopyButton";
import { orderRows, type Sort } from "./columns";
import { delimited } from "./delimited";
import { Grid } from "./Grid";
import { gridHeight } from "./window";

/** Excel reads a file without it in a legacy encoding. */
const BYTE_ORDER_MARK = "\ufeff";
const MAX_COLUMNS_BESIDE_CHART = 2;

interface Props {
  title: string;
  remark?: string;
  question: string;
  query: Query;
  /** Null for none. Without it, the server is asked for one. */
  chart?: Chart | null;
  stored?: StoredResult;
  /** The cells of the figure in hand, and whether to bring them into view. */
  lit?: Cell[];
  isSought?: boolean;
  tintOf?: (row: Row) => string | undefined;
}

/** The chart and the table of one result. Neither is drawn until it comes near the screen. */
export function ResultBody({
  title,
  remark,
  question,
  query,
  chart,
  stored,
  lit,
  isSought,
  tintOf,
}: Props) {
  const [element, setElement] = useState<HTMLElement | null>(null);
  const isNear = useHasBeenNear(element) || isSought === true;
  const [sort, setSort] = useState<Sort>();
  const order = useMemo(() => orderRows(query, sort), [query, sort]);
  const drawing = useChart({ query, question, given: chart, stored, isWanted: isNear });

  const rows = count(query.rows.length, "row");
  const isBeside =
    query.columns.length <= MAX_COLUMNS_BESIDE_CHART && (drawing.chart ?? drawing.problem);
  const hasCutWarning = query.warnings.some(({ code }) => code === "truncated");
  const cut =
    query.truncated && !hasCutWarning
      ? [{ code: "truncated", message: `The result was cut after ${rows}; there are more.` }]
      : [];
  const saveCsv = () =>
    download(
      new Blob([BYTE_ORDER_MARK, delimited(query, order, ",")], { type: "text/csv" }),
      question || title,
      "csv",
    );

  return (
    <div ref={setElement} className="@container">
      <div className="flex items-center py-1.5 pr-1.5 pl-4">
        <p className="min-w-0 flex-1 text-[13px]">
          <span className="mr-1.5 font-semibold">{title}</span>{" "}
          <span className="inline-block text-soft">
            {remark ?? `${query.truncated ? "first " : ""}${rows} · ${duration(query.duration_ms)}`}
          </span>
        </p>
        <CopyButton label="Copy the table" text={() => delimited(query, order, "\t")} />
        <IconButton label="Download CSV" icon={Download} onClick={saveCsv} />
      </div>
      <div className="flex flex-col gap-1.5 px-2 pb-2 empty:hidden">
        <Warnings warnings={[...cut, ...query.warnings]} />
      </div>
      <div
        className={`grid grid-cols-1 *:border-t ${isBeside ? "@2xl:grid-cols-[minmax(0,1fr)_minmax(0,19rem)] @2xl:divide-x" : ""}`}
      >
        <ChartPanel drawing={drawing} name={question || title} isNear={isNear} />
        <div style={{ minHeight: gridHeight(query.rows.length) }}>
          {isNear && (
            <Grid
              label={title}
              query={query}
              order={order}
              sort={sort}
              onSort={setSort}
              lit={lit}
              isSought={isSought}
              tintOf={tintOf}
            />
          )}
        </div>
      </div>
    </div>
  );
}
