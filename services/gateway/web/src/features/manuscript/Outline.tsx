import { memo, useEffect, useRef, type DragEvent, type KeyboardEvent, type MouseEvent } from "react";
import { useNavigate } from "react-router";
import { chapterOfScene, chapterTitle, sceneTitle, useNovel, type Chapter } from "@/api/novels";
import { formatNumber } from "@/i18n";
import { links } from "@/shell";
import { cx } from "@/ui";
import { moveFocus } from "@/ui/Menu";
import { t } from "./strings";
import { sceneStep, type Structure } from "./structure";

interface RowProps {
  novelId: string;
  chapter: Chapter;
  startsPart: boolean;
  /** Set in the open chapter only. */
  sceneId?: string;
  tabStop: boolean;
}

/** Plain anchors with no handlers: the list handles their events, so a save or a click redraws one row of hundreds. */
const Row = memo(function Row({ novelId, chapter, startsPart, sceneId, tabStop }: RowProps) {
  const href = (id = "") => links.scene(novelId, { sceneId: id });
  const listed = sceneId && (chapter.scenes.length > 1 || chapter.scenes[0]?.title);
  return (
    <li>
      {startsPart && <h3 className="eyebrow">{chapter.part}</h3>}
      <a
        href={href(chapter.scenes[0]?.id)}
        className={cx(chapter.kind === "matter" && "muted")}
        data-chapter={chapter.id}
        aria-current={sceneId ? "page" : undefined}
        tabIndex={tabStop ? 0 : -1}
      >
        <span className="ms-number">{chapter.number}</span>
        <span className="grow truncate">{chapterTitle(chapter)}</span>
        <span className="ms-words">{formatNumber(chapter.words)}</span>
      </a>
      {listed && (
        <ol className="plain-list">
          {chapter.scenes.map(({ id, words }) => (
            <li key={id}>
              <a href={href(id)} data-chapter={chapter.id} data-scene={id} aria-current={id === sceneId} tabIndex={-1}>
                <span className="grow truncate">{sceneTitle(chapter, id)}</span>
                <span className="ms-words">{formatNumber(words)}</span>
              </a>
            </li>
          ))}
        </ol>
      )}
    </li>
  );
});

const rowOf = (event: { target: EventTarget }) => (event.target as HTMLElement).closest?.("a");

/** Where an item ends up when it is dropped before or after another, once it has left its own place. */
const landing = (ids: { id: string }[], moved: string, target: string, after: boolean) =>
  ids.filter(({ id }) => id !== moved).findIndex(({ id }) => id === target) + Number(after);

export function Outline({ open, sceneId, structure }: { open?: Chapter; sceneId: string; structure: Structure }) {
  const novel = useNovel();
  const navigate = useNavigate();
  const list = useRef<HTMLElement>(null);
  const dragged = useRef<DOMStringMap>(null);
  const stepped = useRef<string>(null);

  useEffect(
    () => void list.current?.querySelector("[aria-current=page]")?.scrollIntoView({ block: "nearest" }),
    [open?.id],
  );
  useEffect(() => {
    // Reordering takes the row out of the document, and the focus with it.
    if (stepped.current && document.activeElement === document.body)
      list.current?.querySelector<HTMLElement>(stepped.current)?.focus();
  }, [novel.chapters]);

  function onClick(event: MouseEvent) {
    const row = rowOf(event);
    if (!row || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    void navigate(row.pathname);
  }

  function onKeyDown(event: KeyboardEvent<HTMLElement>) {
    const step = event.key === "ArrowUp" ? -1 : event.key === "ArrowDown" ? 1 : 0;
    const { chapter, scene } = rowOf(event)?.dataset ?? {};
    if (!event.altKey) return void moveFocus(event, "a", "ArrowUp", "ArrowDown");
    if (!step || !chapter) return;
    event.preventDefault();
    stepped.current = scene ? `[data-scene="${scene}"]` : `[data-chapter="${chapter}"]`;
    const position = novel.chapters.findIndex(({ id }) => id === chapter) + step;
    const change = scene && sceneStep(novel, scene, step);
    if (scene && change) structure.changeScene(scene, change);
    else if (!scene && novel.chapters[position]) structure.changeChapter(chapter, { position });
  }

  const unmark = () => list.current?.querySelector("[data-drop]")?.removeAttribute("data-drop");

  function onDragOver(event: DragEvent) {
    const [row, from] = [rowOf(event), dragged.current];
    unmark();
    if (!row || !from || row.dataset === from || (!from.scene && row.dataset.scene)) return;
    event.preventDefault();
    const { top, height } = row.getBoundingClientRect();
    row.dataset.drop =
      from.scene && !row.dataset.scene ? "into" : event.clientY > top + height / 2 ? "after" : "before";
  }

  function onDrop(event: DragEvent) {
    event.preventDefault();
    const { chapter, scene, drop } = rowOf(event)?.dataset ?? {};
    const from = dragged.current;
    if (!from?.chapter || !chapter || !drop) return;
    const after = drop === "after";
    if (!from.scene)
      return structure.changeChapter(from.chapter, { position: landing(novel.chapters, from.chapter, chapter, after) });
    const position = scene ? landing(chapterOfScene(novel, scene)?.scenes ?? [], from.scene, scene, after) : undefined;
    structure.changeScene(from.scene, { chapter_id: chapter, position });
  }

  return (
    <nav
      ref={list}
      className="ms-outline"
      aria-label={t.outline}
      aria-description={t.outlineHelp}
      {...{ onClick, onKeyDown, onDragOver, onDrop }}
      onDragStart={(event) => (dragged.current = rowOf(event)?.dataset ?? null)}
      onDragEnd={() => {
        unmark();
        dragged.current = null;
      }}
    >
      <ol className="plain-list">
        {novel.chapters.map((chapter, index) => (
          <Row
            key={chapter.id}
            novelId={novel.id}
            chapter={chapter}
            startsPart={!!chapter.part && chapter.part !== novel.chapters[index - 1]?.part}
            sceneId={chapter === open ? sceneId : undefined}
            tabStop={open ? chapter === open : !index}
          />
        ))}
      </ol>
      <p className="ms-help muted desktop-only">{t.outlineHelp}</p>
    </nav>
  );
}
