import { LogOut } from "lucide-react";
import { type ReactNode, useState } from "react";

import { deleteAllConversations } from "../history/history";
import { useAction } from "../lib/hooks";
import { sqlChoice, themeChoice } from "../lib/preferences";
import { useStore } from "../lib/store";
import { Button } from "../ui/Button";
import { ConfirmDialog } from "../ui/ConfirmDialog";
import { Dialog } from "../ui/Dialog";
import { Choice } from "../ui/fields";
import { ProblemNote } from "../ui/Note";
import { signOut, useAccount, useShowsSql } from "./account";
import { Readings } from "./Readings";

function Setting({ name, children }: { name: string; children: ReactNode }) {
  return (
    <div className="flex items-center justify-between gap-4">
      <span className="min-w-0 font-medium">{name}</span>
      {children}
    </div>
  );
}

export function SettingsDialog({ onClose }: { onClose: () => void }) {
  const { me, methods, settings } = useAccount();
  const theme = useStore(themeChoice) ?? "system";
  const showsSql = useShowsSql();
  const [isClearing, setIsClearing] = useState(false);
  const leaving = useAction();

  return (
    <Dialog title="Settings" onClose={onClose}>
      <Setting name="Theme">
        <Choice
          label="Theme"
          options={{ system: "System", light: "Light", dark: "Dark" }}
          value={theme}
          onChoose={(choice) => themeChoice.set(choice)}
        />
      </Setting>
      <Setting name="SQL in answers">
        <Choice
          label="SQL in answers"
          options={{ shown: "Shown", hidden: "Hidden" }}
          value={showsSql ? "shown" : "hidden"}
          onChoose={(choice) => sqlChoice.set(choice)}
        />
      </Setting>
      <Readings />
      <Setting name="Your conversations">
        <Button onClick={() => setIsClearing(true)}>Delete all</Button>
      </Setting>
      {methods.mode !== "none" && (
        <Setting name={me.email ?? "Signed in with the token"}>
          <Button icon={LogOut} isBusy={leaving.isBusy} onClick={() => leaving.run(signOut)}>
            Sign out
          </Button>
        </Setting>
      )}
      <ProblemNote problem={leaving.problem} />
      <p className="flex gap-4 border-t pt-4 text-xs text-soft">
        <span className="mr-auto">askdb {settings.version}</span>
        <a href="/docs" target="_blank" className="underline">
          API
        </a>
        <a href="/assets/licenses.txt" target="_blank" className="underline">
          Licences
        </a>
      </p>
      {isClearing && (
        <ConfirmDialog
          title="Delete all conversations?"
          verb="Delete all"
          onConfirm={deleteAllConversations}
          onClose={() => setIsClearing(false)}
        >
          Their questions, answers and stored rows go for good. Your databases are not touched.
        </ConfirmDialog>
      )}
    </Dialog>
  );
}
