import { Link } from "react-router";
import type { Schemas } from "@/api/client";
import { chapterTitle } from "@/api/novels";
import { formatNumber } from "@/i18n";
import { links } from "@/shell";
import { Badge, Dialog } from "@/ui";
import { NEW } from "../chat/api";
import { t } from "./strings";

export function ImportReport({ novel, onClose }: { novel: Schemas["ImportedNovel"]; onClose: () => void }) {
  const scenes = novel.chapters.filter(({ kind }) => kind !== "matter").flatMap((chapter) => chapter.scenes);
  const actions = (
    <>
      <Link className="button" to={links.novel(novel.id, "manuscript")}>
        {t.openManuscript}
      </Link>
      <Link className="button primary" to={links.chat(novel.id, NEW)}>
        {t.startChat}
      </Link>
    </>
  );
  return (
    <Dialog title={t.imported} onClose={onClose} actions={actions}>
      <div>
        <h3>
          <i>{novel.title}</i>
        </h3>
        <p className="muted">
          {[t.chapters(novel.chapter_count), t.scenes(scenes.length), t.words(novel.words)].join(" · ")}
        </p>
      </div>
      <ol className="plain-list library-contents" aria-label={t.contents} tabIndex={0}>
        {novel.chapters.map((chapter) => (
          <li key={chapter.id} className={chapter.kind === "matter" ? "row muted" : "row"}>
            <span className="muted numeric">{chapter.number}</span>
            <span className="grow truncate serif">{chapterTitle(chapter)}</span>
            <span className="small muted numeric">{t.words(chapter.words)}</span>
          </li>
        ))}
      </ol>
      <section className="stack tight">
        <h4 className="eyebrow">{t.report}</h4>
        {novel.report.map(({ code, detail, count }, index) => (
          <p key={index}>
            {t.notices[code] ?? detail} {count > 1 && <Badge>{formatNumber(count)}</Badge>}
          </p>
        ))}
        {!novel.report.length && <p>{t.nothingAside}</p>}
        <p className="small muted">{t.mend}</p>
      </section>
    </Dialog>
  );
}
