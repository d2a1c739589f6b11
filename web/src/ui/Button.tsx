import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";

const LOOKS = {
  primary: "bg-accent px-3.5 h-9 text-on-accent enabled:hover:brightness-110",
  danger: "bg-bad px-3.5 h-9 text-paper enabled:hover:brightness-110",
  plain: "border border-edge bg-card px-3.5 h-9 enabled:hover:bg-hover",
  quiet: "h-8 min-w-8 px-2 text-[13px] text-soft enabled:hover:bg-hover enabled:hover:text-ink",
};

interface Props extends ComponentProps<"button"> {
  look?: keyof typeof LOOKS;
  icon?: LucideIcon;
  isBusy?: boolean;
}

export function Button({
  look = "plain",
  icon: Icon,
  isBusy,
  className,
  children,
  ...rest
}: Props) {
  return (
    <button
      type="button"
      aria-busy={isBusy}
      className={`inline-flex shrink-0 items-center justify-center gap-1.5 rounded-lg font-medium whitespace-nowrap disabled:opacity-45 ${LOOKS[look]} ${className ?? ""}`}
      {...rest}
    >
      {isBusy ? <Spinner /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...rest }: Props & { label: string; icon: LucideIcon }) {
  return <Button look="quiet" aria-label={label} title={label} {...rest} />;
}

export function Spinner() {
  return <LoaderCircle className="motion-safe:animate-spin" />;
}
