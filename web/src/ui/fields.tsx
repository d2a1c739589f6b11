import { Search } from "lucide-react";
import { type ComponentProps, useId } from "react";

export function Form({ onSend, ...rest }: ComponentProps<"form"> & { onSend: () => void }) {
  return (
    <form
      className="flex flex-col gap-4"
      onSubmit={(event) => {
        event.preventDefault();
        onSend();
      }}
      {...rest}
    />
  );
}

interface FieldProps extends ComponentProps<"input"> {
  label: string;
  onText: (text: string) => void;
}

export function Field({ label, onText, className, ...rest }: FieldProps) {
  return (
    <label className={`flex min-w-0 flex-col gap-1.5 font-medium ${className ?? ""}`}>
      {label}
      <input
        className="field"
        autoComplete="off"
        autoCapitalize="off"
        spellCheck={false}
        onChange={(event) => onText(event.target.value)}
        {...rest}
      />
    </label>
  );
}

export function SearchField({ label, onText, ...rest }: FieldProps) {
  return (
    <div className="relative">
      <Search className="pointer-events-none absolute top-2.5 left-2.5 text-soft" />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        maxLength={1000}
        className="field border-line! pl-8.5"
        onChange={(event) => onText(event.target.value)}
        {...rest}
      />
    </div>
  );
}

interface ChoiceProps<T extends string> {
  label: string;
  options: Record<T, string>;
  value: T;
  onChoose: (value: T) => void;
}

/** A few options side by side. */
export function Choice<T extends string>({ label, options, value, onChoose }: ChoiceProps<T>) {
  const name = useId();
  return (
    <div role="radiogroup" aria-label={label} className="flex shrink-0 rounded-lg bg-hover p-0.5">
      {(Object.keys(options) as T[]).map((option) => (
        <label
          key={option}
          className="relative rounded-md px-3 py-1.5 text-[13px] font-medium text-soft outline-accent has-checked:bg-card has-checked:text-ink has-checked:ring has-checked:ring-edge has-focus-visible:outline-2"
        >
          <input
            type="radio"
            name={name}
            checked={option === value}
            onChange={() => onChoose(option)}
            className="absolute inset-0 size-full cursor-pointer opacity-0"
          />
          {options[option]}
        </label>
      ))}
    </div>
  );
}
