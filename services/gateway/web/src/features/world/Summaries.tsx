import { Pencil } from "lucide-react";
import { useState } from "react";
import { api, unwrap, type Schemas } from "@/api/client";
import { common } from "@/i18n";
import { Badge, IconButton, Loaded, TextArea, textOf } from "@/ui";
import { useChapterName, useWorldQuery, WORLD } from "./api";
import { ChangeDialog } from "./fields";
import { t } from "./strings";

export function Summaries() {
  const query = useWorldQuery(["summaries"], (path) => unwrap(api.GET(`${WORLD}/summaries`, { params: { path } })));
  const chapterName = useChapterName();
  const [editing, setEditing] = useState<Schemas["ChapterSummary"] | null>(null);
  return (
    <div className="world-column stack">
      <p className="muted">{t.summariesLead}</p>
      <Loaded query={query}>
        {({ items }) => (
          <ul className="plain-list">
            {items.map((item) => {
              const name = chapterName(item.chapter_id);
              const named = !!name && item.title.startsWith(name);
              return (
                <li key={item.chapter_id} className="world-fact world-summary">
                  <div className="world-fact-text grow">
                    <div className="row wrap">
                      <h2 className="eyebrow">{named ? item.title : name}</h2>
                      {item.by_author && <Badge>{t.yours}</Badge>}
                      {item.stale && <Badge tone="warn">{t.stale}</Badge>}
                    </div>
                    {item.title && !named && <p className="small muted">{item.title}</p>}
                    <p className={item.summary ? "serif" : "muted"}>{item.summary ?? t.noSummary}</p>
                  </div>
                  <IconButton small icon={Pencil} label={common.edit} onClick={() => setEditing(item)} />
                </li>
              );
            })}
          </ul>
        )}
      </Loaded>
      {editing && (
        <ChangeDialog
          title={t.summaryOf(chapterName(editing.chapter_id) ?? "")}
          onClose={() => setEditing(null)}
          save={(world, form) => world.setSummary(editing.chapter_id, textOf(form, "text"))}
        >
          <TextArea
            hideLabel
            name="text"
            label={t.sections.summaries}
            hint={t.summaryHint}
            defaultValue={editing.summary ?? ""}
            rows={8}
            maxLength={5000}
          />
        </ChangeDialog>
      )}
    </div>
  );
}
