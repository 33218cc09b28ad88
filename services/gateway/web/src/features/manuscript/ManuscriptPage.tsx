import { useIsMutating } from "@tanstack/react-query";
import { FileX, Replace as ReplaceIcon, X } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { Link, Navigate, useLocation, useParams } from "react-router";
import { chapterOfScene, chapterTitle, useNovel, type Novel } from "@/api/novels";
import { common } from "@/i18n";
import { links } from "@/shell";
import { cx, EmptyState, IconButton, Loading, SearchField, useDebounced, useTitle } from "@/ui";
import { recover } from "./autosave";
import { ChapterView } from "./ChapterView";
import { Counts } from "./Counts";
import { NovelMenu } from "./NovelMenu";
import { Outline } from "./Outline";
import { Replace } from "./Replace";
import { SearchResults } from "./SearchResults";
import { t } from "./strings";
import { useStructure } from "./structure";
import { Troubles } from "./Troubles";
import "./manuscript.css";

const placeKey = (novel: Novel) => `roomy.scene.${novel.id}`;

function lastPlace(novel: Novel) {
  const remembered = localStorage.getItem(placeKey(novel)) ?? "";
  if (chapterOfScene(novel, remembered)) return remembered;
  return (novel.chapters.find(({ kind }) => kind !== "matter") ?? novel.chapters[0])?.scenes[0]?.id ?? "";
}

export default function ManuscriptPage() {
  const novel = useNovel();
  const { sceneId = "" } = useParams();
  const { key: visit } = useLocation();
  const structure = useStructure();
  const rearranging = useIsMutating({ mutationKey: ["structure"] }) > 0;
  const [query, setQuery] = useState("");
  const sought = useDebounced(query.trim(), 250);
  // On a phone the outline covers the text, until the author goes somewhere.
  const [outlineAt, setOutlineAt] = useState<string>();
  const chapter = chapterOfScene(novel, sceneId);
  const key = placeKey(novel);
  const [replacing, setReplacing] = useState(false);
  const side = useRef<HTMLElement>(null);
  const opener = useRef<HTMLButtonElement>(null);

  const onKey = useEffectEvent((event: KeyboardEvent) => {
    // On a Mac ⌘H hides the window, and Ctrl+H deletes a letter.
    const held = /Mac|iPad/.test(navigator.userAgent) ? event.metaKey && event.shiftKey : event.ctrlKey;
    if (!held || event.altKey || event.key.toLowerCase() !== "h" || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    flushSync(() => {
      setReplacing(true);
      setOutlineAt(visit);
    });
    side.current?.querySelector("input")?.focus();
  });

  function stopReplacing() {
    flushSync(() => setReplacing(false));
    opener.current?.focus();
  }

  useEffect(() => {
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
  useTitle(chapter ? chapterTitle(chapter) : t.manuscript);
  useEffect(() => recover(novel.id), [novel.id]);
  useEffect(() => void (sceneId && localStorage.setItem(key, sceneId)), [key, sceneId]);

  if (!sceneId) return <Navigate to={links.scene(novel.id, { sceneId: lastPlace(novel) })} replace />;
  const troubles = <Troubles structure={structure} chapter={chapter} />;
  const toStart = (
    <Link className="button" to={links.novel(novel.id, "manuscript")}>
      {t.toStart}
    </Link>
  );
  return (
    <div className={cx("ms", outlineAt === visit && "ms-browsing")}>
      <aside ref={side} className="ms-side">
        {replacing ? (
          <Replace onClose={stopReplacing} />
        ) : (
          <>
            <header className="row tight">
              <SearchField
                label={t.search}
                value={query}
                maxLength={500}
                onChange={(event) => setQuery(event.target.value)}
              />
              <IconButton ref={opener} icon={ReplaceIcon} label={t.replace} onClick={() => setReplacing(true)} />
              <NovelMenu structure={structure} />
              <IconButton
                className="phone-only"
                icon={X}
                label={common.close}
                onClick={() => setOutlineAt(undefined)}
              />
            </header>
            {query.trim() && sought ? (
              <SearchResults query={sought} />
            ) : (
              <Outline open={chapter} sceneId={sceneId} structure={structure} />
            )}
          </>
        )}
        <footer>
          <Counts of={novel} />
        </footer>
      </aside>
      <div className="ms-desk">
        {chapter ? (
          <ChapterView
            key={chapter.id}
            chapter={chapter}
            structure={structure}
            troubles={troubles}
            onOutline={() => setOutlineAt(visit)}
          />
        ) : (
          <>
            {troubles}
            {rearranging ? <Loading /> : <EmptyState icon={FileX} title={t.sceneGone} action={toStart} />}
          </>
        )}
      </div>
    </div>
  );
}
