import icon from "../icon.svg";

export function Logo() {
  return (
    <span className="flex items-center gap-2 text-base font-semibold tracking-tight">
      <img src={icon} alt="" className="size-6" />
      askdb
    </span>
  );
}
