import { RunError, StatusLine, Waiting, type Run } from "@/runs";
import { ModelText, useSmoothText } from "@/text";
import { citationMarks, withoutHalfMarker } from "./citations";
import { Opinions, useSpecialistName } from "./Opinions";
import { t } from "./strings";

const ACTIVITY: Record<string, string> = { specialists: t.consulting, synthesis: t.weighing };

/** The provisional answer. `run` is null until the question has been accepted. */
export function LiveAnswer({ run }: { run: Run | null }) {
  const nameOf = useSpecialistName();
  const text = withoutHalfMarker(useSmoothText(run?.text ?? ""));
  const opinions = run?.agents.map((agent) => ({ ...agent, specialist: agent.name, name: nameOf(agent.name) }));
  if (run?.error) return <RunError error={run.error} />;
  return (
    <article className="chat-answer" aria-label={t.editor} aria-busy>
      <Opinions opinions={opinions ?? []} />
      {text ? (
        <ModelText text={text} marks={citationMarks(text, null)} streaming={run?.active} />
      ) : (
        !run?.waiting && <p className="chat-activity">{ACTIVITY[run?.step ?? ""] ?? t.thinking}</p>
      )}
      {run && <Waiting run={run} />}
      <footer className="row">{run && <StatusLine runId={run.id} live={run.calls} />}</footer>
    </article>
  );
}
