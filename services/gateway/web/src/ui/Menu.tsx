import { Check, Ellipsis, type LucideIcon } from "lucide-react";
import { useId, useLayoutEffect, useRef, useState, type KeyboardEvent, type ReactNode } from "react";
import { common } from "@/i18n";
import { Button, cx, type ButtonProps } from "./Button";

/** Moves the focus among an element's `selector` descendants with two arrow keys, Home and End. */
export function moveFocus(event: KeyboardEvent<HTMLElement>, selector: string, back: string, forward: string) {
  const items = [...event.currentTarget.querySelectorAll<HTMLElement>(selector)];
  const at = items.indexOf(document.activeElement as HTMLElement);
  const to = { [back]: Math.max(at, 0) - 1, [forward]: (at + 1) % items.length, Home: 0, End: -1 }[event.key];
  if (to === undefined) return;
  event.preventDefault();
  const item = items.at(to);
  item?.focus();
  return item;
}

const ITEMS = ".menu-item:not(:disabled)";
const GAP = 6;

function place(popover: HTMLElement, anchor: DOMRect) {
  const below = innerHeight - anchor.bottom;
  const up = below < popover.scrollHeight + 2 * GAP && anchor.top > below;
  const left = anchor.left > innerWidth / 2 ? anchor.right - popover.offsetWidth : anchor.left;
  Object.assign(popover.style, {
    left: `${Math.max(GAP, Math.min(left, innerWidth - popover.offsetWidth - GAP))}px`,
    top: up ? "auto" : `${anchor.bottom + GAP}px`,
    bottom: up ? `${innerHeight - anchor.top + GAP}px` : "auto",
    maxHeight: `${(up ? anchor.top : below) - 2 * GAP}px`,
  });
}

interface MenuProps extends ButtonProps {
  /** The button's accessible name. */
  label?: string;
  /** What the button shows. Without it, the button is only its icon. */
  trigger?: ReactNode;
}

export function Menu({ label, trigger, icon, className, children, ...button }: MenuProps) {
  const id = useId();
  const anchor = useRef<HTMLButtonElement>(null);
  const popover = useRef<HTMLDivElement>(null);
  const [open, setOpen] = useState(false);
  const name = label ?? (trigger ? undefined : common.more);
  useLayoutEffect(() => {
    const [list, button] = [popover.current, anchor.current];
    if (!open || !list || !button) return;
    const follow = () => place(list, button.getBoundingClientRect());
    follow();
    list.querySelector<HTMLElement>(ITEMS)?.focus();
    // A phone's keyboard closes as the menu opens, and the button moves.
    addEventListener("resize", follow);
    return () => removeEventListener("resize", follow);
  }, [open]);
  return (
    <>
      <Button
        ref={anchor}
        variant="ghost"
        icon={icon ?? (trigger ? undefined : Ellipsis)}
        className={cx(!trigger && "icon", className)}
        aria-label={name}
        title={name}
        aria-haspopup="menu"
        aria-expanded={open}
        popoverTarget={id}
        {...button}
      >
        {trigger}
      </Button>
      <div
        ref={popover}
        id={id}
        popover="auto"
        role="menu"
        className={cx("popover", !open && "closed")}
        onToggle={(event) => event.target === event.currentTarget && setOpen(event.newState === "open")}
        onKeyDown={(event) => moveFocus(event, ITEMS, "ArrowUp", "ArrowDown")}
      >
        {open && children}
      </div>
    </>
  );
}

interface MenuItemProps {
  onSelect: () => void;
  children: ReactNode;
  icon?: LucideIcon;
  hint?: ReactNode;
  checked?: boolean;
  danger?: boolean;
  disabled?: boolean;
  keepOpen?: boolean;
}

export function MenuItem({ onSelect, children, icon: Icon, hint, checked, danger, disabled, keepOpen }: MenuItemProps) {
  return (
    <button
      type="button"
      role={checked === undefined ? "menuitem" : "menuitemcheckbox"}
      aria-checked={checked}
      disabled={disabled}
      className={cx("menu-item", danger && "danger")}
      onClick={(event) => {
        if (!keepOpen) event.currentTarget.closest<HTMLElement>("[popover]")?.hidePopover();
        onSelect();
      }}
    >
      {Icon && <Icon aria-hidden />}
      <span className="grow">
        {children}
        {hint && <div className="muted small">{hint}</div>}
      </span>
      {checked && <Check className="menu-check" aria-hidden />}
    </button>
  );
}
