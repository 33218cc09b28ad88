import { X } from "lucide-react";
import { useId, useLayoutEffect, useRef, type ReactNode } from "react";
import { common } from "@/i18n";
import { Button, cx, IconButton } from "./Button";
import { ErrorNotice } from "./feedback";
import { TextField } from "./fields";
import { createStore } from "./store";

interface DialogProps {
  title: string;
  onClose: () => void;
  children?: ReactNode;
  actions?: ReactNode;
  wide?: boolean;
  /** Makes the dialog a form, which Enter or a `type="submit"` action sends. */
  onSubmit?: (form: FormData) => void;
}

/** Modal for as long as it is rendered. */
export function Dialog({ title, onClose, children, actions, wide, onSubmit }: DialogProps) {
  const ref = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    const first = "input:not([type=file]), textarea, select, .dialog-actions :is(button, a.primary)";
    (dialog?.querySelector<HTMLElement>(first) ?? dialog)?.focus();
    return () => dialog?.close();
  }, []);
  const content = (
    <>
      <div className="dialog-body stack">{children}</div>
      {actions && <footer className="dialog-actions row end wrap">{actions}</footer>}
    </>
  );
  return (
    <dialog
      ref={ref}
      tabIndex={-1}
      className={cx("dialog", wide && "wide")}
      aria-labelledby={id}
      onCancel={(event) => {
        // A dismissed file picker and a nested dialog send this event too.
        if (event.target !== event.currentTarget) return;
        event.preventDefault();
        onClose();
      }}
    >
      <header>
        <h2 id={id} className="grow">
          {title}
        </h2>
        <IconButton icon={X} label={common.close} onClick={onClose} />
      </header>
      {onSubmit ? (
        <form
          onSubmit={(event) => {
            event.preventDefault();
            event.stopPropagation();
            onSubmit(new FormData(event.currentTarget));
          }}
        >
          {content}
        </form>
      ) : (
        content
      )}
    </dialog>
  );
}

interface FormDialogProps extends DialogProps {
  onSubmit: (form: FormData) => void;
  /** The label of the button that sends it. `actions` stand before Cancel. */
  action?: string;
  danger?: boolean;
  busy?: boolean;
  error?: unknown;
}

export const textOf = (form: FormData, name: string) => form.get(name)?.toString().trim() ?? "";

const reveal = (element: HTMLElement | null) => element?.scrollIntoView({ block: "nearest" });

export function FormDialog({
  action = common.save,
  danger,
  busy,
  error,
  actions,
  children,
  ...dialog
}: FormDialogProps) {
  const buttons = (
    <>
      {actions}
      <Button onClick={dialog.onClose}>{common.cancel}</Button>
      <Button type="submit" variant={danger ? "danger" : "primary"} busy={busy}>
        {action}
      </Button>
    </>
  );
  return (
    <Dialog {...dialog} actions={buttons}>
      {children}
      {!!error && (
        <div ref={reveal}>
          <ErrorNotice error={error} />
        </div>
      )}
    </Dialog>
  );
}

const question = createStore<ReactNode>(null);
export const Questions = () => question.useValue();

function ask(title: string, body: ReactNode, action: string, danger = false): Promise<FormData | null> {
  return new Promise((resolve) => {
    const answer = (form: FormData | null) => {
      question.set(null);
      resolve(form);
    };
    question.set(
      <FormDialog {...{ title, action, danger }} onClose={() => answer(null)} onSubmit={answer}>
        {body}
      </FormDialog>,
    );
  });
}

export async function confirm(options: { title: string; body?: ReactNode; action: string; danger?: boolean }) {
  return (await ask(options.title, options.body, options.action, options.danger)) !== null;
}

/** Asks for one line of text. Null if the author cancels or leaves it blank. */
export async function promptText(options: {
  title: string;
  label: string;
  value?: string;
  action?: string;
  maxLength?: number;
}) {
  const { title, label, value, action = common.save, maxLength = 200 } = options;
  const input = (
    <TextField
      name="text"
      label={label}
      defaultValue={value}
      maxLength={maxLength}
      required
      autoComplete="off"
      onFocus={(event) => event.target.select()}
    />
  );
  return (await ask(title, input, action))?.get("text")?.toString().trim() || null;
}
