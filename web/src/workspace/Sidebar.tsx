import { Settings, SquarePen, X } from "lucide-react";

import { useAccount } from "../account/account";
import { focusComposer } from "../conversation/Composer";
import { HistoryList } from "../history/HistoryList";
import { linkTo } from "../lib/route";
import { IconButton } from "../ui/Button";
import { Logo } from "../ui/Logo";

const ROW = "flex items-center gap-2 rounded-lg px-2.5 py-2 font-medium hover:bg-hover";

export function Sidebar({ onSettings, onClose }: { onSettings: () => void; onClose?: () => void }) {
  const { me } = useAccount();
  return (
    <>
      {!onClose && (
        <button
          type="button"
          onClick={focusComposer}
          className="absolute top-2 left-2 z-10 rounded-lg bg-card px-3 py-2 not-focus:sr-only"
        >
          Skip to the question box
        </button>
      )}
      <div className="flex h-13 shrink-0 items-center justify-between pr-2 pl-4">
        <Logo />
        {onClose && <IconButton label="Close the history" icon={X} onClick={onClose} />}
      </div>
      <a {...linkTo(null)} onClickCapture={onClose} className={`mx-3 mb-2 ${ROW}`}>
        <SquarePen className="text-accent" /> New conversation
      </a>
      <HistoryList />
      <div className="border-t p-2">
        <button type="button" onClick={onSettings} className={`w-full ${ROW}`}>
          <Settings className="text-soft" /> Settings
          <span className="ml-auto truncate text-xs font-normal text-soft">
            {me.name ?? me.email}
          </span>
        </button>
      </div>
    </>
  );
}
