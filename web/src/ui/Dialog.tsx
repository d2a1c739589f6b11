import { X } from "lucide-react";
import { type ComponentProps, type ReactNode, useLayoutEffect, useRef } from "react";

import { IconButton } from "./Button";

interface ModalProps extends Pick<ComponentProps<"dialog">, "className" | "children"> {
  label: string;
  onClose: () => void;
}

/** The browser keeps the focus inside, closes it on Escape, and gives the focus back. */
export function Modal({ label, onClose, className, children }: ModalProps) {
  const ref = useRef<HTMLDialogElement>(null);

  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>("[data-first]")?.focus();
    return () => dialog?.close();
  }, []);

  return (
    <dialog
      ref={ref}
      aria-label={label}
      onClose={(event) => event.target === event.currentTarget && onClose()}
      onMouseDown={(event) => event.target === event.currentTarget && onClose()}
      className={`text-sm font-normal text-ink shadow-2xl backdrop:bg-[#0008] ${className ?? ""}`}
    >
      {children}
    </dialog>
  );
}

interface Props {
  title: string;
  onClose: () => void;
  children: ReactNode;
}

export function Dialog({ title, onClose, children }: Props) {
  return (
    <Modal
      label={title}
      onClose={onClose}
      className="mx-auto mt-[min(10dvh,6rem)] max-h-[85dvh] w-lg max-w-[calc(100vw-1.5rem)] rounded-2xl border bg-paper"
    >
      <div className="flex flex-col gap-5 p-5">
        <div className="flex items-center justify-between">
          <h2 className="text-base font-semibold">{title}</h2>
          <IconButton label="Close" icon={X} onClick={onClose} className="-mr-1.5" />
        </div>
        {children}
      </div>
    </Modal>
  );
}
