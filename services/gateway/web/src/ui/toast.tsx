import { useEffect, useRef } from "react";
import { errorText } from "@/api/problems";
import { common } from "@/i18n";
import { cx } from "./Button";
import { createStore } from "./store";

const toasts = createStore<{ id: number; text: string; bad: boolean }[]>([]);
let lastId = 0;

export function toast(text: string, bad = false) {
  const id = ++lastId;
  toasts.set([...toasts.get().filter((each) => each.text !== text), { id, text, bad }]);
  setTimeout(() => toasts.set(toasts.get().filter((each) => each.id !== id)), bad ? 8000 : 3000);
}

export const toastError = (error: unknown) => toast(errorText(error), true);

export async function copyText(text: string) {
  try {
    await navigator.clipboard.writeText(text);
    toast(common.copied);
  } catch (error) {
    toastError(error);
  }
}

export function Toasts() {
  const shown = toasts.useValue();
  const ref = useRef<HTMLDivElement>(null);
  useEffect(() => {
    // Reopening lifts the toasts above any dialog that has opened since.
    ref.current?.hidePopover();
    ref.current?.showPopover();
  }, [shown]);
  return (
    <div ref={ref} popover="manual" className="toasts" aria-live="polite">
      {shown.map(({ id, text, bad }) => (
        <div key={id} className={cx("toast", bad && "bad")}>
          {text}
        </div>
      ))}
    </div>
  );
}
