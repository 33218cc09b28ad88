import { Download, NotebookPen, Trash2 } from "lucide-react";
import { useState, type CSSProperties } from "react";
import { Link, useNavigate } from "react-router";
import type { Schemas } from "@/api/client";
import { useNovels } from "@/api/novels";
import { common } from "@/i18n";
import { links } from "@/shell";
import { cx, Loaded, Menu, MenuItem, useTitle } from "@/ui";
import { exports, useDeleteNovel } from "./actions";
import { Begin } from "./Begin";
import { ImportReport } from "./ImportReport";
import "./library.css";
import { t } from "./strings";

const CLOTHS = ["#7c3a26", "#31504a", "#33455f", "#6a5424", "#5a3549", "#454f2e", "#474039"];
const cloth = (title: string) =>
  CLOTHS[[...title].reduce((sum, letter) => sum + letter.charCodeAt(0), 0) % CLOTHS.length];

function Book({ novel }: { novel: Schemas["NovelSummary"] }) {
  const navigate = useNavigate();
  const remove = useDeleteNovel(novel);
  return (
    <li className="stack tight">
      <Link
        to={links.chat(novel.id)}
        className="library-cover"
        style={{ "--cloth": cloth(novel.title) } as CSSProperties}
      >
        <h2>{novel.title}</h2>
      </Link>
      <div className="row between">
        <p className="small muted">
          {t.chapters(novel.chapter_count)}
          <br />
          {t.words(novel.words)}
        </p>
        <Menu small label={t.actions(novel.title)}>
          <MenuItem icon={NotebookPen} onSelect={() => navigate(links.novel(novel.id, "details"))}>
            {t.details}
          </MenuItem>
          {exports(novel.id).map(({ label, start }) => (
            <MenuItem key={label} icon={Download} onSelect={start}>
              {label}
            </MenuItem>
          ))}
          <hr />
          <MenuItem icon={Trash2} danger onSelect={remove.mutate}>
            {common.delete}
          </MenuItem>
        </Menu>
      </div>
    </li>
  );
}

export default function LibraryPage() {
  const [imported, setImported] = useState<Schemas["ImportedNovel"] | null>(null);
  useTitle(t.library);
  return (
    <Loaded query={useNovels()}>
      {(novels) => (
        <div className={cx("page", !novels.length && "library-welcome")}>
          {novels.length ? (
            <>
              <h1>{t.library}</h1>
              <ul className="plain-list library-shelf">
                {novels.map((novel) => (
                  <Book key={novel.id} novel={novel} />
                ))}
              </ul>
            </>
          ) : (
            <header className="stack">
              <h1>{t.welcome}</h1>
              <p className="prose">{t.pitch}</p>
            </header>
          )}
          <Begin first={!novels.length} onImported={setImported} />
          {imported && <ImportReport novel={imported} onClose={() => setImported(null)} />}
        </div>
      )}
    </Loaded>
  );
}
