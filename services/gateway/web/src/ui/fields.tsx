import { Search, Upload } from "lucide-react";
import { useId, useState, type ComponentProps, type ReactNode } from "react";
import { cx } from "./Button";

interface Labelled {
  label: string;
  hint?: ReactNode;
  error?: string;
  hideLabel?: boolean;
}

function field<Tag extends "input" | "textarea" | "select">(tag: Tag) {
  const Control = tag as "input";
  return function Field(props: Labelled & ComponentProps<Tag>) {
    const { label, hint, error, hideLabel, className, ...rest } = props as Labelled & ComponentProps<"input">;
    const id = useId();
    const note = error ?? hint;
    return (
      <div className="field">
        <label htmlFor={id} className={cx(hideLabel && "sr-only")}>
          {label}
        </label>
        <Control
          id={id}
          className={cx("input", className)}
          aria-invalid={!!error}
          aria-describedby={note ? `${id}-note` : undefined}
          {...rest}
        />
        {note && (
          <p id={`${id}-note`} className={cx("small", error ? "field-error" : "muted")}>
            {note}
          </p>
        )}
      </div>
    );
  };
}

export const TextField = field("input");
export const TextArea = field("textarea");
const SelectField = field("select");

export type Option = readonly [value: string | number, label: string];

export interface SelectProps extends Labelled, ComponentProps<"select"> {
  /** The label of a first choice, whose value is "". */
  none?: string;
  options?: readonly Option[];
}

export function Select({ none, options = [], children, ...rest }: SelectProps) {
  return (
    <SelectField {...rest}>
      {none && <option value="">{none}</option>}
      {options.map(([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
      {children}
    </SelectField>
  );
}

type CheckProps = ComponentProps<"input"> & { label: ReactNode; hideLabel?: boolean };

export function Checkbox({ label, hideLabel, ...rest }: CheckProps) {
  return (
    <label className="check">
      <input type="checkbox" {...rest} />
      <span className={hideLabel ? "sr-only" : "grow"}>{label}</span>
    </label>
  );
}

export const Switch = (props: CheckProps) => <Checkbox role="switch" {...props} />;

export function SearchField({ label, ...rest }: ComponentProps<"input"> & { label: string }) {
  return (
    <div className="search">
      <Search aria-hidden />
      <input type="search" className="input" aria-label={label} placeholder={label} {...rest} />
    </div>
  );
}

interface FileDropProps {
  label: string;
  hint?: string;
  accept?: string;
  disabled?: boolean;
  onFile: (file: File) => void;
}

export function FileDrop({ label, hint, accept, disabled, onFile }: FileDropProps) {
  const [over, setOver] = useState(false);
  const take = (files: FileList | null) => files?.[0] && !disabled && onFile(files[0]);
  return (
    <label
      className={cx("drop", over && "over")}
      onDragOver={(event) => {
        event.preventDefault();
        setOver(true);
      }}
      onDragLeave={() => setOver(false)}
      onDrop={(event) => {
        event.preventDefault();
        setOver(false);
        take(event.dataTransfer.files);
      }}
    >
      <Upload aria-hidden />
      <h3>{label}</h3>
      {hint && <span className="muted small">{hint}</span>}
      <input
        type="file"
        className="sr-only"
        accept={accept}
        disabled={disabled}
        onChange={({ target }) => {
          take(target.files);
          target.value = "";
        }}
      />
    </label>
  );
}
