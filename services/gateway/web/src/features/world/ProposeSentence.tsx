import { useMutation } from "@tanstack/react-query";
import { Globe } from "lucide-react";
import { useState } from "react";
import { api, unwrap } from "@/api/client";
import { refresh } from "@/api/queries";
import type { Slots } from "@/shell/feature";
import { Dialog, IconButton, toast } from "@/ui";
import { WORLD } from "./api";
import { sentences } from "./sentences";
import { t } from "./strings";
import "./world.css";

/** Proposes the selected words at once. With none selected, it lays the answer out as sentences to click. */
export default function ProposeSentence({ novelId, conversationId, messageId, text, selection }: Slots["chat.answer"]) {
  const [open, setOpen] = useState(false);
  const [proposed, setProposed] = useState<ReadonlyMap<string, string>>(new Map());
  const path = { novel_id: novelId, conversation_id: conversationId, message_id: messageId };
  const route = `${WORLD}/conversations/{conversation_id}/messages/{message_id}/proposals` as const;
  const propose = useMutation({
    mutationFn: (sentence: string) => unwrap(api.POST(route, { params: { path }, body: { text: sentence } })),
    onSuccess({ entity }, sentence) {
      setProposed((before) => new Map(before).set(sentence, entity.name));
      if (!open) toast(t.proposedFor(entity.name));
      void refresh("world", novelId);
    },
  });
  return (
    <>
      <IconButton
        small
        icon={Globe}
        label={t.propose}
        onMouseDown={(event) => event.preventDefault()}
        onClick={() => (selection().trim() ? propose.mutate(selection().trim()) : setOpen(true))}
      />
      {open && (
        <Dialog title={t.propose} onClose={() => setOpen(false)}>
          <p className="muted">{t.pickSentence}</p>
          <div className="stack tight">
            {sentences(text).map((sentence) => (
              <button
                key={sentence}
                type="button"
                className="world-sentence serif"
                aria-pressed={proposed.has(sentence)}
                onClick={() => propose.mutate(sentence)}
              >
                {sentence}
                {proposed.has(sentence) && <small>{t.proposedFor(proposed.get(sentence) ?? "")}</small>}
              </button>
            ))}
          </div>
        </Dialog>
      )}
    </>
  );
}
