import { createParser } from "eventsource-parser";
import { send } from "@/api/client";
import { toApiError } from "@/api/problems";
import { isOpen, QUEUED, reduce, type RunEvent, type RunState } from "./state";

// The gateway pings every 15 s, so a longer silence is a dead connection, such as after a laptop's sleep.
const SILENCE_MS = 40_000;

/** Reports a run's state until it ends or `signal` aborts, resuming from the last event whenever the stream breaks. */
export async function follow(runId: string, signal: AbortSignal, report: (run: RunState, connected: boolean) => void) {
  let run = QUEUED;
  let lastId = "";
  let failures = 0;

  async function listen(alive: () => void, until: AbortSignal) {
    const headers: HeadersInit = lastId ? { "Last-Event-ID": lastId } : {};
    const response = await send(`/api/v1/runs/${runId}/events`, { headers, signal: until });
    // The run has ended and its last event never reached this page: ask again from the start.
    if (response.status === 204) lastId = "";
    if (!response.ok) {
      if (response.status < 500 && response.status !== 429)
        run = { ...run, status: "failed", error: toApiError(await response.json(), response.status) };
      return;
    }
    const parser = createParser({
      onEvent({ id, data }) {
        run = reduce(run, JSON.parse(data) as RunEvent);
        lastId = id ?? lastId;
      },
    });
    const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
    for (let chunk; (chunk = await reader?.read()) && !chunk.done;) {
      alive();
      failures = 0;
      parser.feed(chunk.value);
      if (isOpen(run)) report(run, true);
    }
  }

  while (!signal.aborted) {
    const silence = new AbortController();
    let timer = 0;
    const alive = () => {
      clearTimeout(timer);
      timer = setTimeout(() => silence.abort(), SILENCE_MS);
    };
    alive();
    await listen(alive, AbortSignal.any([signal, silence.signal])).catch(() => undefined);
    clearTimeout(timer);
    if (signal.aborted) return;
    if (!isOpen(run)) return report(run, true);
    if (failures) report(run, false);
    await new Promise((resolve) => setTimeout(resolve, Math.min(5000, 200 * 2 ** failures++) * (0.5 + Math.random())));
  }
}
