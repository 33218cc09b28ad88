import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";

export const cx = (...names: (string | false | null | undefined)[]) => names.filter(Boolean).join(" ");

export const Spinner = () => <LoaderCircle className="spinner" aria-hidden />;

export interface ButtonProps extends ComponentProps<"button"> {
  variant?: "primary" | "secondary" | "ghost" | "danger";
  small?: boolean;
  icon?: LucideIcon;
  busy?: boolean;
}

export function Button({ variant, small, icon: Icon, busy, disabled, className, children, ...rest }: ButtonProps) {
  return (
    <button
      type="button"
      className={cx("button", variant, small && "small", className)}
      disabled={disabled || busy}
      {...rest}
    >
      {busy ? <Spinner /> : Icon && <Icon aria-hidden />}
      {children}
    </button>
  );
}

export function IconButton({ label, className, ...rest }: ButtonProps & { label: string; icon: LucideIcon }) {
  return <Button variant="ghost" aria-label={label} title={label} className={cx("icon", className)} {...rest} />;
}
