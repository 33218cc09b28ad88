import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { ArrowDown, MessageSquareOff } from "lucide-react";
import { useState, type ReactNode, type RefObject } from "react";
import { Link } from "react-router";
import { useNovel } from "@/api/novels";
import { errorText, hasCode } from "@/api/problems";
import { TrialNotice } from "@/runs";
import { links, Slot, type AskAbout } from "@/shell";
import { Button, EmptyState, ErrorNotice, IconButton, Loading, Notice } from "@/ui";
import { Answer } from "./Answer";
import { conversationQuery, messagesQuery, NEW } from "./api";
import { Composer } from "./Composer";
import { getDraft, setDraft } from "./drafts";
import { Header } from "./Header";
import { LiveAnswer } from "./LiveAnswer";
import { Opening } from "./Opening";
import { Asked, Unanswered } from "./Question";
import { t } from "./strings";
import { useFollowEnd } from "./useFollowEnd";
import { useTurn } from "./useTurn";

interface Props {
  id: string;
  box: RefObject<HTMLTextAreaElement | null>;
  about: AskAbout | null;
  onAbout: (about: AskAbout | null) => void;
  onCreated: (id: string) => void;
  /** The page's own buttons, at either end of the header. */
  before: ReactNode;
  after: ReactNode;
  readerOpen: boolean;
}

export function Conversation({ id, box, about, onAbout, onCreated, before, after, readerOpen }: Props) {
  const novel = useNovel();
  const conversation = useQuery(conversationQuery(novel.id, id));
  const history = useInfiniteQuery(messagesQuery(novel.id, id));
  const messages = history.data ?? [];
  const [chosenAsOf, setAsOf] = useState<string | null>(null);
  const asOf = conversation.data?.as_of_chapter_id ?? chosenAsOf;
  const [picked, setPicked] = useState<string[]>([]);
  const { scroller, away, toEnd, hold, release } = useFollowEnd();
  const draftKey = `${novel.id}/${id}`;
  const turn = useTurn({
    novelId: novel.id,
    id,
    asOf,
    messages,
    onCreated(newId) {
      setDraft(`${novel.id}/${newId}`, getDraft(draftKey));
      setDraft(draftKey, "");
      onCreated(newId);
    },
  });

  async function send(switchBack = false) {
    const text = getDraft(draftKey).trim();
    setDraft(draftKey, "");
    toEnd();
    box.current?.focus();
    try {
      await turn.send({ text, specialists: picked, scene_id: about?.sceneId, selection: about?.selection }, switchBack);
      setPicked([]);
      onAbout(about && readerOpen ? { sceneId: about.sceneId } : null);
    } catch {
      setDraft(draftKey, [text, getDraft(draftKey)].filter(Boolean).join("\n\n"));
    }
  }

  const last = messages.at(-1);
  const underWay = turn.starting || !!turn.run;
  const question = turn.lastQuestion;
  // A stopped answer may be followed by a retry that gave none.
  const unanswered = last === question || (last?.status === "stopped" && last.run_id !== question?.run_id);
  const retryLast = underWay || !question?.run_status ? undefined : () => turn.retry(question.run_id ?? "");
  const gone = hasCode(history.error, "conversation_not_found");
  return (
    <section className="chat-main">
      <Header conversation={gone ? undefined : conversation.data} asOf={asOf} before={before} after={after} />
      <div
        ref={scroller}
        className="chat-scroll"
        onClickCapture={({ target }) => (target as Element).closest("[aria-expanded]") && release()}
      >
        <div className="chat-column chat-thread">
          {history.hasNextPage && (
            <Button
              small
              busy={history.isFetchingNextPage}
              onClick={() => {
                hold();
                void history.fetchNextPage();
              }}
            >
              {t.earlier}
            </Button>
          )}
          {!messages.length &&
            !underWay &&
            !gone &&
            (history.isLoading ? (
              <Loading />
            ) : (
              <Opening
                asOf={asOf}
                onAsOf={id === NEW ? setAsOf : undefined}
                onStarter={(text) => {
                  setDraft(draftKey, text);
                  box.current?.focus();
                }}
              />
            ))}
          {messages.map((message) =>
            message.role === "user" ? (
              <Asked key={message.id} text={message.text} options={message.options} />
            ) : (
              <Answer
                key={message.id}
                conversationId={id}
                message={message}
                latest={message === last && !unanswered}
                onRetry={message === last && message.status === "stopped" && !unanswered ? retryLast : undefined}
              />
            ),
          )}
          {question && unanswered && !underWay && <Unanswered question={question} onRetry={retryLast} />}
          {turn.unsaved && <Asked text={turn.unsaved.text} options={turn.unsaved} />}
          {underWay && <LiveAnswer run={turn.starting ? null : turn.run} />}
          {gone ? (
            <EmptyState
              icon={MessageSquareOff}
              title={errorText(history.error)}
              action={
                <Link className="button" to={links.chat(novel.id, NEW)}>
                  {t.newChat}
                </Link>
              }
            />
          ) : (
            <ErrorNotice error={history.error} onRetry={history.refetch} />
          )}
        </div>
      </div>
      <div className="chat-column chat-foot stack">
        {away && (
          <IconButton className="chat-to-end" variant="secondary" icon={ArrowDown} label={t.toEnd} onClick={toEnd} />
        )}
        {hasCode(turn.error, "active_novel_changed") ? (
          <Notice
            tone="warn"
            action={
              <Button small onClick={() => (turn.failedRetry ? turn.retry(turn.failedRetry, true) : send(true))}>
                {t.switchBack}
              </Button>
            }
          >
            {t.switched(novel.title)}
          </Notice>
        ) : (
          <ErrorNotice error={turn.error} />
        )}
        {!messages.length && !underWay && !history.isLoading && <Slot name="chat.opening" novelId={novel.id} />}
        <Composer
          box={box}
          draftKey={draftKey}
          about={about}
          onDetach={() => onAbout(null)}
          picked={picked}
          onPick={setPicked}
          busy={turn.busy}
          run={turn.run}
          onSend={() => send()}
        />
        <TrialNotice run={turn.run} provider={messages.findLast(({ provider }) => provider)?.provider} />
        <p className="sr-only" role="status">
          {turn.busy ? t.thinking : last?.role === "assistant" && last.status === "completed" && t.answered}
        </p>
      </div>
    </section>
  );
}
