import { Square } from "lucide-react";
import { common, formatNumber } from "@/i18n";
import { Button, Notice, Progress } from "@/ui";
import { RunError, TrialNotice } from "./model";
import { StatusLine } from "./StatusLine";
import { t } from "./strings";
import type { Run } from "./useRun";

function StopButton({ run }: { run: Run }) {
  return (
    run.active && (
      <Button small icon={Square} busy={run.stopping} onClick={run.stop}>
        {common.stop}
      </Button>
    )
  );
}

const megabytes = (bytes: number) => formatNumber(Math.round(bytes / 1e6));

/** Why nothing is happening, if there is a reason. */
export function Waiting({ run }: { run: Run }) {
  if (!run.connected) return <Notice>{t.reconnecting}</Notice>;
  if (!run.waiting) return null;
  const { reason, done = 0, total } = run.waiting;
  const size = reason === "download" && total ? `${megabytes(done)} ${t.of} ${megabytes(total)} MB` : undefined;
  return <Progress label={t.waiting[reason] ?? t.queued} done={done} total={total} detail={size} />;
}

/** All that a page needs around a run: progress or what it waits for, stop, the error, the status line and panel. */
export function RunStatus({ run, label, onRetry }: { run: Run; label: string; onRetry?: () => void }) {
  const { progress } = run;
  const count = progress ? `${formatNumber(progress.done)} ${t.of} ${formatNumber(progress.total)}` : undefined;
  return (
    <div className="stack run-status">
      {run.active && (progress || !run.waiting) && (
        <Progress label={label} done={progress?.done} total={progress?.total} detail={count} />
      )}
      <Waiting run={run} />
      <TrialNotice run={run} />
      <RunError error={run.error} onRetry={onRetry} />
      {run.status === "cancelled" && <p className="muted">{t.stopped}</p>}
      <div className="row">
        <div className="grow">
          <StatusLine runId={run.id} live={run.active ? run.calls : undefined} />
        </div>
        <StopButton run={run} />
      </div>
    </div>
  );
}
