import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "react-router";
import { api, unwrap } from "@/api/client";
import { useNovel } from "@/api/novels";
import { refresh } from "@/api/queries";
import { roleName, RunStatus, useRun } from "@/runs";
import { StreamingText } from "@/text";
import { Badge } from "@/ui";
import { to } from "./api";
import { t } from "./strings";

const MARKUP = /<\/?(?:i|b|em|strong|text)>|\[\^\d+\]|<\/?\w*$/g;
const TONES = { running: "neutral", completed: "good", unavailable: "warn" } as const;

export function Running({ runId }: { runId: string }) {
  const novel = useNovel();
  const navigate = useNavigate();
  const run = useRun(runId, {
    onEnd({ result }) {
      void refresh("editorial", novel.id);
      const id = (result as { result_id?: string } | null)?.result_id;
      if (id) void navigate(to.result(novel.id, id), { replace: true });
    },
  });
  const retry = useMutation({
    mutationFn: () => unwrap(api.POST("/api/v1/runs/{run_id}/retry", { params: { path: { run_id: runId } } })),
    onSuccess({ run_id }) {
      void refresh("editorial", novel.id, "runs");
      void navigate(to.run(novel.id, run_id), { replace: true });
    },
  });
  if (!run) return null;
  return (
    <article className="ed-sheet stack">
      <div className="ed-progress stack tight">
        <RunStatus run={run} label={t.steps[run.step ?? ""] ?? t.working} onRetry={retry.mutate} />
        <div className="row wrap">
          {run.agents.map((agent) => (
            <Badge key={agent.id} tone={TONES[agent.status]} title={agent.task}>
              {roleName(agent.name)}
            </Badge>
          ))}
        </div>
      </div>
      {run.active && (
        <>
          <p className="small muted">{t.provisional}</p>
          <div className="ed-provisional">
            <StreamingText text={run.text.replace(MARKUP, "")} />
          </div>
        </>
      )}
    </article>
  );
}
