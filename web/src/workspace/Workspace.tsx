import { useEffect, useState } from "react";

import { SettingsDialog } from "../account/SettingsDialog";
import { CatalogPanel } from "../catalog/CatalogPanel";
import { ConversationView } from "../conversation/ConversationView";
import { threadOf } from "../conversation/threads";
import { ConnectForm } from "../databases/ConnectForm";
import { DatabaseDialog } from "../databases/DatabaseDialog";
import { databases, loadDatabases, pickDatabase } from "../databases/databases";
import { useLoad } from "../lib/hooks";
import { databaseChoice } from "../lib/preferences";
import { route } from "../lib/route";
import { fitsOnePanel, fitsTwoPanels } from "../lib/screen";
import { useStore } from "../lib/store";
import { ProblemNote } from "../ui/Note";
import { SidePanel } from "../ui/SidePanel";
import { Sidebar } from "./Sidebar";
import { TopBar } from "./TopBar";

function FirstDatabase() {
  return (
    <div className="overflow-y-auto">
      <div className="mx-auto max-w-lg px-4 py-[8dvh]">
        <h1 className="text-2xl font-semibold tracking-tight">
          Ask your data, and check the answer
        </h1>
        <p className="mt-2 text-soft">Connect a database, or look around in the demo shop first.</p>
        <div className="mt-6 rounded-2xl border p-5">
          <ConnectForm offersDemo />
        </div>
      </div>
    </div>
  );
}

export function Workspace() {
  const id = useStore(route);
  const thread = useStore(threadOf(id));
  const listing = useLoad(loadDatabases);
  const all = useStore(databases);
  const choice = useStore(databaseChoice);
  const docksHistory = useStore(fitsOnePanel);
  const docksCatalog = useStore(fitsTwoPanels);
  const [isHistoryOpen, setIsHistoryOpen] = useState(false);
  const [isCatalogOpen, setIsCatalogOpen] = useState(false);
  const [dialog, setDialog] = useState<"databases" | "settings">();

  const database =
    pickDatabase(all, choice, thread.turns.at(-1)?.database) ?? pickDatabase(all, choice);
  const closeHistory = () => setIsHistoryOpen(false);
  const closeCatalog = () => setIsCatalogOpen(false);
  const closeDialog = () => setDialog(undefined);

  useEffect(() => route.subscribe(() => setIsHistoryOpen(false)), []);
  useEffect(() => {
    document.title = thread.title ? `${thread.title} · askdb` : "askdb";
  }, [thread.title]);

  return (
    <div className="flex h-dvh overflow-hidden">
      {(docksHistory || isHistoryOpen) && (
        <SidePanel label="Conversations" side="left" isDocked={docksHistory} onClose={closeHistory}>
          <Sidebar
            onSettings={() => setDialog("settings")}
            onClose={docksHistory ? undefined : closeHistory}
          />
        </SidePanel>
      )}
      <main className="flex min-w-0 flex-1 flex-col">
        <TopBar
          database={database}
          isCatalogOpen={isCatalogOpen}
          onHistory={docksHistory ? undefined : () => setIsHistoryOpen(true)}
          onDatabases={() => setDialog("databases")}
          onCatalog={() => setIsCatalogOpen(!isCatalogOpen)}
        />
        {listing.problem && (
          <div className="p-4">
            <ProblemNote problem={listing.problem} onRetry={listing.reload} />
          </div>
        )}
        {listing.data &&
          (database || id !== null ? (
            <ConversationView key={id} id={id} database={database} />
          ) : (
            <FirstDatabase />
          ))}
      </main>
      {isCatalogOpen && database && (
        <SidePanel label="Data browser" side="right" isDocked={docksCatalog} onClose={closeCatalog}>
          <CatalogPanel
            key={database.session_id}
            sessionId={database.session_id}
            onClose={closeCatalog}
          />
        </SidePanel>
      )}
      {dialog === "settings" && <SettingsDialog onClose={closeDialog} />}
      {dialog === "databases" && <DatabaseDialog current={database} onClose={closeDialog} />}
    </div>
  );
}
