import type { Schemas } from "@/api/client";
import { ApiError } from "@/api/problems";

/** One attempt at a model call. */
export type Call = Schemas["LlmCall"];

/** A specialist at work. */
export interface Agent {
  id: string;
  name: string;
  task: string;
  text: string;
  status: "running" | "completed" | "unavailable";
}

export interface RunState {
  status: "queued" | "running" | "completed" | "failed" | "cancelled";
  /** Provisional until the run completes. */
  text: string;
  step: string | null;
  agents: Agent[];
  calls: Call[];
  progress: { done: number; total: number; label?: string } | null;
  waiting: { reason: string; done?: number; total?: number } | null;
  /** The latest value of every other custom event, by name. */
  custom: Record<string, unknown>;
  result: unknown;
  error: ApiError | null;
}

export const QUEUED: RunState = {
  status: "queued",
  text: "",
  step: null,
  agents: [],
  calls: [],
  progress: null,
  waiting: null,
  custom: {},
  result: null,
  error: null,
};

export const isOpen = ({ status }: { status: string }) => status === "queued" || status === "running";

export type RunEvent =
  | { type: "RUN_STARTED" | "TEXT_MESSAGE_START" }
  | { type: "STEP_STARTED"; stepName: string }
  | { type: "TEXT_MESSAGE_CONTENT"; delta: string }
  | { type: "SUBAGENT_STARTED"; subagentRunId: string; name: string; description?: string }
  | { type: "SUBAGENT_FINISHED" | "SUBAGENT_ERROR"; subagentRunId: string; result?: { text: string } }
  | { type: "CUSTOM"; name: string; value: unknown }
  | { type: "RUN_FINISHED"; result?: unknown; outcome?: { type: string } }
  | { type: "RUN_ERROR"; code: string; message: string };

const put = <T extends { id: string }>(items: T[], item: T) =>
  items.some(({ id }) => id === item.id) ? items.map((old) => (old.id === item.id ? item : old)) : [...items, item];

function custom(run: RunState, name: string, value: unknown): RunState {
  if (name === "llm_call") return { ...run, calls: put(run.calls, value as Call), waiting: null };
  if (name === "progress" || name === "waiting") return { ...run, [name]: value };
  return { ...run, custom: { ...run.custom, [name]: value } };
}

export function reduce(run: RunState, event: RunEvent): RunState {
  switch (event.type) {
    case "RUN_STARTED":
      return {
        ...run,
        status: "running",
        text: "",
        step: null,
        agents: [],
        calls: run.calls.filter((call) => !isOpen(call)),
        waiting: null,
      };
    case "STEP_STARTED":
      return { ...run, step: event.stepName };
    case "TEXT_MESSAGE_START":
      return { ...run, text: "" };
    case "TEXT_MESSAGE_CONTENT":
      return { ...run, text: run.text + event.delta, waiting: null };
    case "SUBAGENT_STARTED":
      return {
        ...run,
        agents: put(run.agents, {
          id: event.subagentRunId,
          name: event.name,
          task: event.description ?? "",
          text: "",
          status: "running",
        }),
      };
    case "SUBAGENT_FINISHED":
    case "SUBAGENT_ERROR": {
      const status = event.type === "SUBAGENT_ERROR" ? "unavailable" : "completed";
      return {
        ...run,
        agents: run.agents.map((agent) =>
          agent.id === event.subagentRunId ? { ...agent, status, text: event.result?.text ?? "" } : agent,
        ),
      };
    }
    case "CUSTOM":
      return custom(run, event.name, event.value);
    case "RUN_FINISHED":
      return {
        ...run,
        status: event.outcome?.type === "cancelled" ? "cancelled" : "completed",
        result: event.result,
        waiting: null,
      };
    case "RUN_ERROR":
      return {
        ...run,
        status: "failed",
        error: new ApiError({ code: event.code, detail: event.message }),
        waiting: null,
      };
    default:
      return run;
  }
}
