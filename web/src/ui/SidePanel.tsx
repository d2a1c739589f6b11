import type { ReactNode } from "react";

import { Modal } from "./Dialog";

interface Props {
  label: string;
  side: "left" | "right";
  /** Otherwise it covers the page. */
  isDocked: boolean;
  onClose: () => void;
  children: ReactNode;
}

export function SidePanel({ label, side, isDocked, onClose, children }: Props) {
  const look = `shrink-0 bg-panel ${side === "left" ? "w-66 border-r" : "ml-auto w-80 border-l"}`;
  const content = <div className="relative flex h-full flex-col">{children}</div>;
  return isDocked ? (
    <aside aria-label={label} className={look}>
      {content}
    </aside>
  ) : (
    <Modal label={label} onClose={onClose} className={`h-dvh max-h-none max-w-[88vw] ${look}`}>
      {content}
    </Modal>
  );
}
