import { BookOpenText, Copy, RotateCcw } from "lucide-react";
import { memo, useMemo, useRef, useState } from "react";
import { useNovel } from "@/api/novels";
import { common } from "@/i18n";
import { PanelButton, StatusLine } from "@/runs";
import { Slot } from "@/shell";
import { ModelText } from "@/text";
import { Badge, Button, copyText, IconButton } from "@/ui";
import type { Message } from "./api";
import { citationMarks, withoutMarkers, withWarnings } from "./citations";
import { Opinions } from "./Opinions";
import { Reading, Shortfall } from "./Reading";
import { selectedIn } from "./scenes";
import { t } from "./strings";

interface Props {
  conversationId: string;
  message: Message;
  latest: boolean;
  onRetry?: () => void;
}

export const Answer = memo(function Answer({ conversationId, message, latest, onRetry }: Props) {
  const novel = useNovel();
  const body = useRef<HTMLDivElement>(null);
  const [showReading, setShowReading] = useState(false);
  const { text, citations, reading, run_id: runId, run_status: runStatus } = message;
  const marks = useMemo(() => citationMarks(text, citations), [text, citations]);
  const plain = withoutMarkers(text);
  return (
    <article className="chat-answer" aria-label={t.editor}>
      <Opinions opinions={message.contributions} />
      <div ref={body}>
        <ModelText text={text} marks={marks} />
      </div>
      <footer className="row wrap">
        {message.status === "stopped" && <Badge tone="warn">{t.stopped}</Badge>}
        {onRetry && (
          <Button small variant="ghost" icon={RotateCcw} onClick={onRetry}>
            {common.retry}
          </Button>
        )}
        <IconButton
          small
          icon={Copy}
          label={t.copyAnswer}
          onClick={() => copyText(withoutMarkers(withWarnings(text, citations)))}
        />
        <Slot
          name="chat.answer"
          novelId={novel.id}
          conversationId={conversationId}
          messageId={message.id}
          text={plain}
          selection={() => selectedIn(body.current)}
        />
        {reading && (
          <Button
            small
            variant="ghost"
            icon={BookOpenText}
            aria-expanded={showReading}
            onClick={() => setShowReading(!showReading)}
          >
            {t.whatWasRead}
            <Shortfall reading={reading} />
          </Button>
        )}
        {runId &&
          runStatus &&
          (latest ? (
            <>
              <span className="grow" />
              <StatusLine runId={runId} />
            </>
          ) : (
            <PanelButton runId={runId} />
          ))}
      </footer>
      {reading && showReading && <Reading reading={reading} />}
    </article>
  );
});
