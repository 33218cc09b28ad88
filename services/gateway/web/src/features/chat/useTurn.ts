import { useMutation } from "@tanstack/react-query";
import { useRef, useState } from "react";
import { api, unwrap } from "@/api/client";
import { ApiError, hasCode } from "@/api/problems";
import { refresh } from "@/api/queries";
import { activateNovel, novelChosen } from "@/api/session";
import { isOpen, useRun } from "@/runs";
import { CONVERSATION, CONVERSATIONS, MESSAGES, NEW, pathOf, type Message, type Question } from "./api";

interface Options {
  novelId: string;
  id: string;
  asOf: string | null;
  messages: Message[];
  onCreated: (id: string) => void;
}

// `crypto.randomUUID` exists only on HTTPS and localhost.
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** The turn under way, from the moment of sending until its ending shows among the saved messages. */
export function useTurn({ novelId, id, asOf, messages, onCreated }: Options) {
  const [accepted, setAccepted] = useState<{ runId: string; question?: Question } | null>(null);
  // If a reply is lost, the question may have been saved. Sending it again under the same key makes one turn of it.
  const unconfirmed = useRef<{ body: string; key: string }>(null);
  const created = useRef<string>(null);
  const reload = () => Promise.all([refresh("conversation", novelId), refresh("conversations", novelId)]);

  async function post(question: Question) {
    const body = JSON.stringify(question);
    if (unconfirmed.current?.body !== body) unconfirmed.current = { body, key: newKey() };
    const header = { "idempotency-key": unconfirmed.current.key };
    if (id === NEW) {
      const params = { path: { novel_id: novelId } };
      created.current ??= (await unwrap(api.POST(CONVERSATIONS, { params, body: { as_of_chapter_id: asOf } }))).id;
    }
    const path = pathOf(novelId, created.current ?? id);
    try {
      return await unwrap(api.POST(MESSAGES, { params: { path, header }, body: question }));
    } catch (error) {
      const refused = error instanceof ApiError && error.status >= 400 && error.status < 500;
      if (refused && id === NEW && !(await unwrap(api.GET(CONVERSATION, { params: { path } }))).message_count) {
        created.current = null;
        await api.DELETE(CONVERSATION, { params: { path } });
      }
      throw error;
    }
  }

  const start = useMutation({
    meta: { inline: true },
    async mutationFn(what: { question?: Question; retry?: string; switchBack?: boolean }) {
      await (what.switchBack ? activateNovel(novelId) : novelChosen());
      if (what.question) return post(what.question);
      return unwrap(api.POST("/api/v1/runs/{run_id}/retry", { params: { path: { run_id: what.retry ?? "" } } }));
    },
    onSuccess({ run_id }, { question }) {
      unconfirmed.current = null;
      setAccepted({ runId: run_id, question });
    },
    onSettled: (_, error) => void (hasCode(error, "unreachable") || reload()),
  });

  if (accepted && messages.some(({ run_id }) => run_id === accepted.runId)) setAccepted(null);
  const last = messages.findLast(({ role }) => role === "user");
  const open = last?.run_status && isOpen({ status: last.run_status }) ? last.run_id : null;
  const run = useRun(accepted?.runId ?? open, {
    onEnd: () => reload().then(() => setAccepted((now) => (now === accepted ? null : now))),
  });

  return {
    run,
    lastQuestion: last,
    busy: start.isPending || !!run?.active,
    starting: start.isPending,
    /** The question, until the saved messages hold it. */
    unsaved: start.isPending ? start.variables.question : accepted?.question,
    error: start.error,
    failedRetry: start.isError ? start.variables.retry : undefined,
    /** Rejects if the question was not accepted. */
    send: (question: Question, switchBack = false) =>
      start.mutateAsync(
        { question, switchBack },
        { onSuccess: () => id === NEW && created.current && onCreated(created.current) },
      ),
    retry: (runId: string, switchBack = false) => start.mutate({ retry: runId, switchBack }),
  };
}
