import { useQuery } from "@tanstack/react-query";
import { ChevronLeft, ChevronRight, Plus } from "lucide-react";
import { useCallback, useState, type ReactNode } from "react";
import { Link, useLocation, useParams } from "react-router";
import { chapterLabel, chapterTitle, needsNumber, sceneTitle, useNovel, type Chapter } from "@/api/novels";
import { links } from "@/shell";
import { Button, Loaded } from "@/ui";
import { chapterQuery } from "./cache";
import { Counts } from "./Counts";
import { ChapterMenu, SceneMenu } from "./menus";
import { NoteDialog } from "./NoteDialog";
import { SceneEditor, type OpenScene } from "./SceneEditor";
import { t } from "./strings";
import { type Structure } from "./structure";
import { Toolbar } from "./Toolbar";

interface Props {
  chapter: Chapter;
  structure: Structure;
  troubles: ReactNode;
  onOutline: () => void;
}

export function ChapterView({ chapter, structure, troubles, onOutline }: Props) {
  const novel = useNovel();
  const { sceneId } = useParams();
  const location = useLocation();
  const text = useQuery(chapterQuery(novel.id, chapter.id));
  const [active, setActive] = useState<OpenScene>();
  const [noting, setNoting] = useState(false);
  const onNote = useCallback(() => setNoting(true), []);
  const onClose = useCallback((closed: OpenScene) => setActive((now) => (now === closed ? undefined : now)), []);
  const index = novel.chapters.indexOf(chapter);
  const [previous, next] = [novel.chapters[index - 1], novel.chapters[index + 1]];
  const href = ({ scenes }: Chapter) => links.scene(novel.id, { sceneId: scenes[0]?.id ?? "" });

  return (
    <>
      <Toolbar {...{ chapter, active, structure, onNote, onOutline }} />
      {troubles}
      <div className="ms-scroll">
        <article className="ms-sheet">
          <header className="ms-heading">
            <p className="eyebrow">
              {[chapter.part, needsNumber(chapter) && chapterLabel(chapter)].filter(Boolean).join(" · ")}
            </p>
            <div className="row">
              <h1 className="grow">{chapterTitle(chapter)}</h1>
              <ChapterMenu chapter={chapter} structure={structure} />
            </div>
            <Counts of={chapter} />
          </header>
          <Loaded query={text}>
            {({ scenes }) =>
              scenes.map((scene, place) => (
                <section key={scene.id} className="ms-scene">
                  <header className="row">
                    <h2 className="truncate">{scene.title}</h2>
                    <span className="ms-rule" aria-hidden>
                      {place > 0 && !scene.title && "* * *"}
                    </span>
                    <SceneMenu chapter={chapter} sceneId={scene.id} structure={structure} />
                  </header>
                  <SceneEditor
                    novelId={novel.id}
                    language={novel.language}
                    scene={scene}
                    label={sceneTitle({ scenes }, scene.id)}
                    visit={scene.id === sceneId ? location : undefined}
                    onActive={setActive}
                    {...{ onClose, onNote }}
                  />
                </section>
              ))
            }
          </Loaded>
          <footer className="ms-foot">
            <Button small variant="ghost" icon={Plus} onClick={() => structure.addScene({ chapter_id: chapter.id })}>
              {t.addScene}
            </Button>
            <div className="row between">
              {previous ? (
                <Link to={href(previous)} rel="prev">
                  <ChevronLeft aria-hidden />
                  <span className="truncate">{chapterTitle(previous)}</span>
                </Link>
              ) : (
                <span />
              )}
              {next ? (
                <Link to={href(next)} rel="next">
                  <span className="truncate">{chapterTitle(next)}</span>
                  <ChevronRight aria-hidden />
                </Link>
              ) : (
                <Button small variant="ghost" icon={Plus} onClick={() => structure.addChapter()}>
                  {t.addChapter}
                </Button>
              )}
            </div>
          </footer>
        </article>
      </div>
      {noting && active && <NoteDialog editor={active.editor} onClose={() => setNoting(false)} />}
    </>
  );
}
