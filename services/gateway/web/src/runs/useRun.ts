import { useMutation } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useState } from "react";
import { api, unwrap } from "@/api/client";
import { follow } from "./follow";
import { isOpen, QUEUED, type RunState } from "./state";

export interface Run extends RunState {
  id: string;
  /** Queued or running. */
  active: boolean;
  connected: boolean;
  stopping: boolean;
  stop: () => void;
}

/** Follows a run, live or ended; null without an id. Leaving the page stops nothing. */
export function useRun(id: string | null | undefined, { onEnd }: { onEnd?: (run: RunState) => void } = {}): Run | null {
  const [seen, setSeen] = useState({ id, run: QUEUED, connected: true });
  const ended = useEffectEvent((run: RunState) => onEnd?.(run));
  const cancel = useMutation({
    mutationFn: (runId: string) =>
      unwrap(api.POST("/api/v1/runs/{run_id}/cancel", { params: { path: { run_id: runId } } })),
  });
  useEffect(() => {
    if (!id) return;
    const leaving = new AbortController();
    void follow(id, leaving.signal, (run, connected) => {
      setSeen({ id, run, connected });
      if (!isOpen(run)) ended(run);
    });
    return () => leaving.abort();
  }, [id]);
  if (!id) return null;
  const { run, connected } = seen.id === id ? seen : { run: QUEUED, connected: true };
  const active = isOpen(run);
  const stopping = active && cancel.variables === id && !cancel.isError;
  return { ...run, id, active, connected, stopping, stop: () => cancel.mutate(id) };
}
