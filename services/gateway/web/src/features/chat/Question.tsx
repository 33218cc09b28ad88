import { RotateCcw } from "lucide-react";
import { memo } from "react";
import { useNovel } from "@/api/novels";
import { ApiError } from "@/api/problems";
import { common } from "@/i18n";
import { RunError, StatusLine } from "@/runs";
import { Button, Notice } from "@/ui";
import type { Message, Question } from "./api";
import { useSpecialistName } from "./Opinions";
import { placeName } from "./scenes";
import { t } from "./strings";

export const Asked = memo(function Asked({ text, options }: { text: string; options: Omit<Question, "text"> | null }) {
  const novel = useNovel();
  const nameOf = useSpecialistName();
  const notes = [
    options?.scene_id && placeName(novel, options.scene_id),
    ...(options?.specialists ?? []).map(nameOf),
  ].filter(Boolean);
  return (
    <article className="chat-question" aria-label={t.you}>
      <div className="chat-bubble" dir="auto">
        {options?.selection && <blockquote>{options.selection}</blockquote>}
        <p>{text}</p>
      </div>
      {notes.length > 0 && <p className="small muted">{notes.join(" · ")}</p>}
    </article>
  );
});

/** In place of the answer to a question whose run failed or was stopped. */
export function Unanswered({ question, onRetry }: { question: Message; onRetry?: () => void }) {
  const { run_id, run_status, error_code, error_detail } = question;
  const retry = onRetry && (
    <Button small icon={RotateCcw} onClick={onRetry}>
      {common.retry}
    </Button>
  );
  return (
    <div className="stack tight">
      {error_code ? (
        <RunError error={new ApiError({ code: error_code, detail: error_detail ?? error_code })} onRetry={onRetry} />
      ) : (
        <Notice action={retry}>{run_status === "cancelled" ? t.stoppedEarly : t.unanswered}</Notice>
      )}
      {run_id && run_status && (
        <div>
          <StatusLine runId={run_id} />
        </div>
      )}
    </div>
  );
}
