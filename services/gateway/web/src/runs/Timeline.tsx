import { useEffect, useState } from "react";
import { formatDuration, formatNumber, toDate } from "@/i18n";
import { Badge, Button, type Tone } from "@/ui";
import type { Call } from "./state";
import { roleName, scopeName, t } from "./strings";

const TONES: Record<string, Tone> = { running: "accent", completed: "good", failed: "bad", refused: "warn" };
const LATEST = 60;

export const toneOf = (call: Call) => TONES[call.status] ?? "neutral";
export const startOf = (call: Call) => toDate(call.started_at).getTime();

/** When each call ended, or now for one that is running. */
export function useEndOf(calls: Call[]): (call: Call) => number {
  const [now, setNow] = useState(Date.now);
  const ticking = calls.some(({ status }) => status === "running");
  useEffect(() => {
    if (!ticking) return;
    const timer = setInterval(() => setNow(Date.now()), 200);
    return () => clearInterval(timer);
  }, [ticking]);
  return (call) => (call.status === "running" ? Math.max(now, startOf(call)) : startOf(call) + (call.latency_ms ?? 0));
}

export function Timeline({ calls }: { calls: Call[] }) {
  const [all, setAll] = useState(false);
  const endOf = useEndOf(calls);
  if (!calls.length) return <p className="muted">{t.noCalls}</p>;
  const shown = calls.toSorted((a, b) => startOf(a) - startOf(b)).slice(all ? 0 : -LATEST);
  const origin = Math.min(...shown.map(startOf));
  const span = Math.max(1, ...shown.map((call) => endOf(call) - origin));
  const share = (ms: number) => `${(100 * ms) / span}%`;
  return (
    <>
      {shown.length < calls.length && (
        <Button small onClick={() => setAll(true)}>
          {t.earlier(calls.length - shown.length)}
        </Button>
      )}
      <ol className="plain-list timeline">
        {shown.map((call) => {
          const took = endOf(call) - startOf(call);
          const facts = [
            scopeName(call.scope),
            !!call.input_tokens &&
              t.tokensInOut(formatNumber(call.input_tokens), formatNumber(call.output_tokens ?? 0)),
            !!call.first_text_ms && t.firstText(formatDuration(call.first_text_ms)),
            call.error_code,
          ];
          return (
            <li key={call.id} className={`tone-${toneOf(call)}`}>
              <div>
                <div className="row wrap">
                  <strong>{roleName(call.role)}</strong>
                  <Badge tone={toneOf(call)}>{t.states[call.status] ?? call.status}</Badge>
                  {call.fallback && <Badge tone="warn">{t.fallback}</Badge>}
                </div>
                <div className="small muted">
                  {call.provider} · {call.model}
                </div>
              </div>
              <div className="stack tight">
                <div className="timeline-track" aria-hidden>
                  <div style={{ left: share(startOf(call) - origin), width: share(took) }} />
                </div>
                <div className="row between small muted numeric">
                  <span className="grow">{facts.filter(Boolean).join(" · ")}</span>
                  <span>{formatDuration(took)}</span>
                </div>
              </div>
            </li>
          );
        })}
      </ol>
    </>
  );
}
