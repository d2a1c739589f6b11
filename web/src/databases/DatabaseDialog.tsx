import { Check, Database as DatabaseIcon, Unplug } from "lucide-react";
import { useState } from "react";

import type { Database } from "../api/types";
import { useStore } from "../lib/store";
import { IconButton } from "../ui/Button";
import { ConfirmDialog } from "../ui/ConfirmDialog";
import { Dialog } from "../ui/Dialog";
import { ConnectForm } from "./ConnectForm";
import { databases, DEMO, disconnect, nameOf, switchDatabase } from "./databases";

export function DatabaseDialog({ current, onClose }: { current?: Database; onClose: () => void }) {
  const all = useStore(databases);
  const [leaving, setLeaving] = useState<Database>();

  const choose = (database: Database) => {
    if (database !== current) switchDatabase(database.session_id);
    onClose();
  };
  return (
    <Dialog title="Databases" onClose={onClose}>
      <ul className="divide-y overflow-hidden rounded-xl border bg-card empty:hidden">
        {all.map((database) => (
          <li key={database.session_id} className="flex items-center pr-2 hover:bg-hover/50">
            <button
              type="button"
              aria-current={database === current}
              onClick={() => choose(database)}
              className="flex min-w-0 flex-1 items-center gap-3 rounded-xl px-3 py-2.5 text-left -outline-offset-2"
            >
              {database === current ? (
                <Check className="text-accent" />
              ) : (
                <DatabaseIcon className="text-soft" />
              )}
              <span className="min-w-0">
                <span className="block truncate font-medium">{nameOf(database)}</span>
                <span className="block truncate text-xs text-soft">
                  {database.engine} · {database.is_default ? "the server's own" : database.database}
                </span>
              </span>
            </button>
            {!database.is_default && (
              <IconButton
                label={`Disconnect ${nameOf(database)}`}
                icon={Unplug}
                onClick={() => setLeaving(database)}
              />
            )}
          </li>
        ))}
      </ul>
      <ConnectForm
        offersDemo={all.every((each) => each.database !== DEMO.database_url)}
        onConnected={onClose}
      />
      {leaving && (
        <ConfirmDialog
          title="Disconnect this database?"
          verb="Disconnect"
          onConfirm={() => disconnect(leaving.session_id)}
          onClose={() => setLeaving(undefined)}
        >
          askdb forgets the address and the password of “{nameOf(leaving)}”. Your conversations
          stay.
        </ConfirmDialog>
      )}
    </Dialog>
  );
}
