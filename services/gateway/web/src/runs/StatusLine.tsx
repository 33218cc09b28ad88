import { useQuery } from "@tanstack/react-query";
import { Activity } from "lucide-react";
import { useState } from "react";
import { api, unwrap } from "@/api/client";
import { formatDuration, formatNumber } from "@/i18n";
import { Dialog, IconButton, Loaded } from "@/ui";
import type { Call } from "./state";
import { scopeName, t } from "./strings";
import { startOf, Timeline, toneOf, useEndOf } from "./Timeline";

function useStoredCalls(runId: string, enabled = true) {
  return useQuery({
    queryKey: ["run", runId, "calls"],
    queryFn: async (): Promise<Call[]> =>
      (await unwrap(api.GET("/api/v1/runs/{run_id}", { params: { path: { run_id: runId } } }))).calls,
    enabled,
  });
}

const StoredTimeline = ({ runId }: { runId: string }) => (
  <Loaded query={useStoredCalls(runId)}>{(calls) => <Timeline calls={calls} />}</Loaded>
);

function Panel({ runId, live, onClose }: { runId: string; live?: Call[]; onClose: () => void }) {
  return (
    <Dialog title={t.panel} wide onClose={onClose}>
      {live ? <Timeline calls={live} /> : <StoredTimeline runId={runId} />}
    </Dialog>
  );
}

/** Reopens an ended run's panel, and fetches nothing until then. */
export function PanelButton({ runId }: { runId: string }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <IconButton small icon={Activity} label={t.openPanel} onClick={() => setOpen(true)} />
      {open && <Panel runId={runId} onClose={() => setOpen(false)} />}
    </>
  );
}

/** One line about a run's calls, which opens the panel. Without `live` calls, it reads the stored ones. */
export function StatusLine({ runId, live }: { runId: string; live?: Call[] }) {
  const [open, setOpen] = useState(false);
  const stored = useStoredCalls(runId, !live).data;
  const calls = (live ?? stored ?? []).toSorted((a, b) => startOf(a) - startOf(b));
  const endOf = useEndOf(calls);
  const call = calls.findLast(({ status }) => status === "running") ?? calls.at(-1);
  if (!call) return null;
  const tokens = calls.reduce((sum, each) => sum + (each.input_tokens ?? 0) + (each.output_tokens ?? 0), 0);
  const parts = [
    scopeName(call.scope),
    call.provider,
    call.fallback ? `${call.model} (${t.fallback})` : call.model,
    t.states[call.status],
    tokens > 0 && `${formatNumber(tokens)} ${t.tokens}`,
    formatDuration(Math.max(...calls.map(endOf)) - Math.min(...calls.map(startOf))),
  ];
  return (
    <>
      <button
        type="button"
        className={`status-line tone-${toneOf(call)}`}
        title={t.openPanel}
        aria-haspopup="dialog"
        onClick={() => setOpen(true)}
      >
        {parts.filter(Boolean).join(" · ")}
      </button>
      {open && <Panel runId={runId} live={live} onClose={() => setOpen(false)} />}
    </>
  );
}
