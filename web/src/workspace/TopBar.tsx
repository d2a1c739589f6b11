import { ChevronDown, Database as DatabaseIcon, Menu, TableProperties } from "lucide-react";

import type { Database } from "../api/types";
import { nameOf } from "../databases/databases";
import { Button, IconButton } from "../ui/Button";

interface Props {
  database?: Database;
  isCatalogOpen: boolean;
  /** Absent where the history is always in view. */
  onHistory?: () => void;
  onDatabases: () => void;
  onCatalog: () => void;
}

export function TopBar({ database, isCatalogOpen, onHistory, onDatabases, onCatalog }: Props) {
  return (
    <header className="flex h-13 shrink-0 items-center gap-1 border-b px-2 sm:px-3">
      {onHistory && <IconButton label="Open the history" icon={Menu} onClick={onHistory} />}
      <button
        type="button"
        aria-haspopup="dialog"
        onClick={onDatabases}
        className="flex h-8 min-w-0 items-center gap-2 rounded-lg px-2 font-medium hover:bg-hover"
      >
        <DatabaseIcon className="text-soft" />
        <span className="sr-only">Database: </span>
        <span className="truncate">{database ? nameOf(database) : "None connected"}</span>
        <ChevronDown className="text-soft" />
      </button>
      {database && (
        <Button
          look="quiet"
          icon={TableProperties}
          aria-expanded={isCatalogOpen}
          onClick={onCatalog}
          className="ml-auto"
        >
          Browse data
        </Button>
      )}
    </header>
  );
}
