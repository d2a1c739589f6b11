import { EyeOff, KeyRound } from "lucide-react";

import type { Table } from "../api/types";

export function Columns({ table, columns }: { table: Table; columns: Table["columns"] }) {
  return (
    <div className="mb-2 ml-3.5 border-l pr-1.5 pl-3.5 text-[13px]">
      {table.comment && <p className="py-1 text-xs text-soft">{table.comment}</p>}
      <ul>
        {columns.map((column) => {
          const key = table.foreign_keys.find((each) => each.columns.includes(column.name));
          const remarks = [
            column.comment,
            key && `Refers to ${key.target}`,
            column.values.join(", "),
          ];
          return (
            <li key={column.name} className="py-1">
              <div className="flex items-center gap-1.5">
                <span className="min-w-0">{column.name}</span>
                {column.primary_key && (
                  <KeyRound role="img" aria-label="primary key" className="size-3 text-soft" />
                )}
                {column.hidden && (
                  <span
                    title="No query may read it"
                    className="flex items-center gap-1 text-xs text-warn"
                  >
                    <EyeOff className="size-3" /> hidden
                  </span>
                )}
                <span className="ml-auto max-w-1/2 truncate text-xs text-soft">
                  {column.type.toLowerCase()}
                </span>
              </div>
              {remarks.filter(Boolean).map((remark, index) => (
                <p key={index} className="text-xs text-soft">
                  {remark}
                </p>
              ))}
            </li>
          );
        })}
      </ul>
    </div>
  );
}
