import { useQuery } from "@tanstack/react-query";
import { ChevronLeft, ChevronRight, PenLine, TextQuote, X } from "lucide-react";
import { useEffect, useMemo, useRef, useState, type ReactNode } from "react";
import { useNavigate } from "react-router";
import { api, unwrap, type Schemas } from "@/api/client";
import { chapterTitle, useNovel } from "@/api/novels";
import { common } from "@/i18n";
import { links, type Place } from "@/shell";
import { Button, EmptyState, IconButton, Loaded, Select } from "@/ui";
import { relocate, sceneName, selectedIn, type Passage } from "./scenes";
import { t } from "./strings";

/** Offsets count code points, and two newlines between paragraphs. */
function Prose({ paragraphs, place }: { paragraphs: Schemas["SceneText"]["paragraphs"]; place: Passage }) {
  const ref = useRef<HTMLDivElement>(null);
  useEffect(() => {
    ref.current?.querySelector("mark")?.scrollIntoView({ block: "center" });
  }, [place]);
  const { start = 0, end = 0 } = place;
  let offset = -2;
  return (
    <div ref={ref} className="prose book" dir="auto">
      {paragraphs.map(({ spans }, index) => {
        offset += 2;
        return (
          <p key={index}>
            {spans.map(({ text, italic, bold, note }, key) => {
              const letters = [...text];
              const [from, to] = [Math.max(start - offset, 0), Math.min(end - offset, letters.length)];
              const cut = (a: number, b?: number) => letters.slice(a, b).join("");
              offset += letters.length;
              let node: ReactNode =
                from < to ? (
                  <>
                    {cut(0, from)}
                    <mark>{cut(from, to)}</mark>
                    {cut(to)}
                  </>
                ) : (
                  text
                );
              if (italic) node = <i>{node}</i>;
              if (bold) node = <b>{node}</b>;
              return (
                <span key={key} className={note ? "chat-footnote" : undefined} title={note}>
                  {node}
                </span>
              );
            })}
          </p>
        );
      })}
    </div>
  );
}

interface Props {
  place: Passage;
  onPlace: (place: Place | null) => void;
  onAsk: (selection?: string) => void;
}

/** The manuscript beside the chat, a scene at a time. */
export function Reader({ place, onPlace, onAsk }: Props) {
  const novel = useNovel();
  const navigate = useNavigate();
  const body = useRef<HTMLDivElement>(null);
  const [selection, setSelection] = useState("");
  const scenes = useMemo(
    () => novel.chapters.flatMap((chapter) => chapter.scenes.map((scene) => ({ chapter, ...scene }))),
    [novel],
  );
  const at = scenes.findIndex(({ id }) => id === place.sceneId);
  const scene = scenes[at];
  const text = useQuery({
    queryKey: ["manuscript", novel.id, "reader", place.sceneId],
    queryFn: () =>
      unwrap(
        api.GET("/api/v1/novels/{novel_id}/scenes/{scene_id}", {
          params: { path: { novel_id: novel.id, scene_id: place.sceneId } },
        }),
      ),
    enabled: !!scene,
    staleTime: 0,
  });
  const found = useMemo(() => {
    const lines = text.data?.paragraphs.map(({ spans }) => spans.map((span) => span.text).join(""));
    return lines ? relocate(place, lines.join("\n\n")) : place;
  }, [place, text.data]);
  useEffect(() => {
    const update = () => setSelection(selectedIn(body.current));
    document.addEventListener("selectionchange", update);
    return () => document.removeEventListener("selectionchange", update);
  }, []);
  useEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    body.current?.focus({ preventScroll: true });
    return () => opener?.focus({ preventScroll: true });
  }, []);
  const step = (by: number, label: string, icon: typeof X) => {
    const next = scenes[at + by];
    return (
      <IconButton
        small
        icon={icon}
        label={label}
        disabled={!next}
        onClick={() => next && onPlace({ sceneId: next.id })}
      />
    );
  };
  return (
    <aside
      className="chat-reader"
      aria-label={t.manuscript}
      onKeyDown={(event) => event.key === "Escape" && onPlace(null)}
    >
      <header className="chat-bar">
        {step(-1, t.previousScene, ChevronLeft)}
        <div className="grow">
          <Select
            label={t.scene}
            hideLabel
            value={place.sceneId}
            onChange={(event) => onPlace({ sceneId: event.target.value })}
            options={scenes.map(({ id, chapter }) => [id, sceneName(chapter, id)])}
          />
        </div>
        {step(1, t.nextScene, ChevronRight)}
        <IconButton small icon={PenLine} label={t.editScene} onClick={() => navigate(links.scene(novel.id, found))} />
        <IconButton small icon={X} label={common.close} onClick={() => onPlace(null)} />
      </header>
      <div ref={body} key={place.sceneId} className="chat-reader-text" lang={novel.language} tabIndex={0}>
        {scene ? (
          <>
            <h2>{chapterTitle(scene.chapter)}</h2>
            <Loaded query={text}>{({ paragraphs }) => <Prose paragraphs={paragraphs} place={found} />}</Loaded>
          </>
        ) : (
          <EmptyState title={t.sceneGone} />
        )}
      </div>
      {scene && (
        <Button
          className={selection ? "chat-ask" : "chat-ask chat-ask-scene"}
          variant="primary"
          icon={TextQuote}
          onPointerDown={(event) => event.preventDefault()}
          onClick={() => {
            onAsk(selection || undefined);
            getSelection()?.removeAllRanges();
          }}
        >
          {selection ? t.askSelection : t.askScene}
        </Button>
      )}
    </aside>
  );
}
