import { BookOpenText } from "lucide-react";
import { useEffect, useState } from "react";
import { useLocation } from "react-router";
import { api, unwrap } from "@/api/client";
import { useNovel } from "@/api/novels";
import { refresh } from "@/api/queries";
import { RunStatus, useRun } from "@/runs";
import { Button, Notice } from "@/ui";
import { useChange, useWorldQuery, WORLD } from "./api";
import { askToRead } from "./askToRead";
import { t } from "./strings";

const REFRESH_MS = 5000;

interface Outcome {
  entities: number;
  facts: number;
  failed_passages: number;
}

/** The extraction in progress, wherever it was started, and then its outcome. */
export function useExtraction() {
  const { id: novelId } = useNovel();
  const query = { kind: "extraction", in_progress: true };
  const open = useWorldQuery(["run"], (path) => unwrap(api.GET(`${WORLD}/runs`, { params: { path, query } })));
  const [runId, setRunId] = useState<string>();
  const openId = open.data?.items[0]?.id;
  if (openId && (!runId || openId > runId)) setRunId(openId);
  const run = useRun(runId, { onEnd: () => void refresh("world", novelId) });
  const active = run?.active;
  useEffect(() => {
    if (!active) return;
    const timer = setInterval(() => void refresh("world", novelId, "live"), REFRESH_MS);
    return () => clearInterval(timer);
  }, [active, novelId]);
  const change = useChange();
  const start = () => change.mutate((world) => askToRead(world).then((started) => started && setRunId(started)));
  return { run, start };
}

interface Props {
  extraction: ReturnType<typeof useExtraction>;
}

export function ReadButton({ extraction: { run, start } }: Props) {
  return (
    <Button icon={BookOpenText} disabled={run?.active} onClick={start}>
      {t.read}
    </Button>
  );
}

export function ExtractionStatus({ extraction: { run, start } }: Props) {
  if (!run || run.status === "cancelled") return null;
  if (run.status !== "completed") {
    return (
      <div className="card">
        <RunStatus run={run} label={t.steps[run.step as keyof typeof t.steps] ?? t.steps.reading} onRetry={start} />
      </div>
    );
  }
  return <Finished key={run.id} {...(run.result as Outcome)} />;
}

/** Shown until the author moves on, when its counts would go out of date. */
function Finished({ entities, facts, failed_passages: gaps }: Outcome) {
  const { pathname } = useLocation();
  const [shownAt, setShownAt] = useState<string | null>(pathname);
  if (shownAt && shownAt !== pathname) setShownAt(null);
  return (
    shownAt && (
      <Notice tone={gaps ? "warn" : "good"}>
        {t.finished(entities, facts)} {gaps > 0 && t.gaps(gaps)}
      </Notice>
    )
  );
}
