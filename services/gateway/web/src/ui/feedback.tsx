import type { UseQueryResult } from "@tanstack/react-query";
import { CircleAlert, CircleCheck, Info, TriangleAlert, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { errorText } from "@/api/problems";
import { common } from "@/i18n";
import { Button, Spinner } from "./Button";

export type Tone = "neutral" | "accent" | "good" | "warn" | "bad" | "info";

export function Badge({ tone = "neutral", title, children }: { tone?: Tone; title?: string; children: ReactNode }) {
  return (
    <span className={`badge tone-${tone}`} title={title}>
      {children}
    </span>
  );
}

const ICONS = { neutral: Info, accent: Info, info: Info, good: CircleCheck, warn: TriangleAlert, bad: CircleAlert };

export function Notice({
  tone = "neutral",
  action,
  children,
}: {
  tone?: Tone;
  action?: ReactNode;
  children: ReactNode;
}) {
  const Icon = ICONS[tone];
  return (
    <div className={`notice tone-${tone}`} role={tone === "bad" || tone === "warn" ? "alert" : "note"}>
      <Icon aria-hidden />
      <div className="grow">{children}</div>
      {action}
    </div>
  );
}

/** Renders nothing while there is no error. */
export function ErrorNotice({
  error,
  onRetry,
  children,
}: {
  error: unknown;
  onRetry?: () => void;
  children?: ReactNode;
}) {
  if (!error) return null;
  return (
    <Notice
      tone="bad"
      action={
        onRetry && (
          <Button small onClick={() => onRetry()}>
            {common.retry}
          </Button>
        )
      }
    >
      {errorText(error)} {children}
    </Notice>
  );
}

interface EmptyStateProps {
  icon?: LucideIcon;
  title: string;
  children?: ReactNode;
  action?: ReactNode;
}

export function EmptyState({ icon: Icon, title, children, action }: EmptyStateProps) {
  return (
    <div className="empty">
      {Icon && <Icon aria-hidden />}
      <h2>{title}</h2>
      {children && <div>{children}</div>}
      {action && <div className="row wrap">{action}</div>}
    </div>
  );
}

export const Loading = () => (
  <div className="loading" role="status" aria-label={common.loading}>
    <Spinner />
  </div>
);

/** A query's data once it has some, and until then a spinner or the error. */
export function Loaded<T>({ query, children }: { query: UseQueryResult<T>; children: (data: T) => ReactNode }) {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <ErrorNotice error={query.error} onRetry={query.refetch} /> : <Loading />;
}

/** Without a total, it shows only that work is going on. */
export function Progress({
  label,
  done = 0,
  total,
  detail,
}: {
  label: string;
  done?: number;
  total?: number;
  detail?: string;
}) {
  const percent = total ? Math.min(100, Math.round((100 * done) / total)) : undefined;
  return (
    <div className="stack tight">
      <div className="row between small muted">
        <span>{label}</span>
        <span className="numeric">{detail ?? (percent === undefined ? "" : `${percent}%`)}</span>
      </div>
      <div className="progress" role="progressbar" aria-label={label} aria-valuenow={percent}>
        <div style={{ width: `${percent ?? 25}%` }} />
      </div>
    </div>
  );
}
