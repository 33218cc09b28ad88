import { Square } from "lucide-react";
import { common } from "@/i18n";
import { Button, ErrorNotice, Progress } from "@/ui";
import type { Run } from "./useRun";

export function StopButton({ run }: { run: Run }) {
  return (
    run.active && (
      <Button small icon={Square} busy={run.stopping} onClick={run.stop}>
        {common.stop}
      </Button>
    )
  );
}

/** All that a page needs around a run: progress or what it waits for, stop, the error, the status line and panel. */
export function RunStatus({ run, label, onRetry }: { run: Run; label: string; onRetry?: () => void }) {
  return (
    <div className="stack tight">
      {run.active && <Progress label={label} done={run.progress?.done} total={run.progress?.total} />}
      <ErrorNotice error={run.error} onRetry={onRetry} />
      <div className="row end">
        <StopButton run={run} />
      </div>
    </div>
  );
}
