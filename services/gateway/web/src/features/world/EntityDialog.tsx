import { useState } from "react";
import { useNavigate } from "react-router";
import type { Schemas } from "@/api/client";
import { useNovel } from "@/api/novels";
import { Select, TextArea, TextField, textOf } from "@/ui";
import { entryLink, KINDS, type Changes, type Kind } from "./api";
import { ChapterSelect, ChangeDialog } from "./fields";
import { t } from "./strings";

type Brief = Schemas["EntityBrief"];

const oneLine = (text: string) => text.trim().replace(/\s+/g, " ");

export function EntityDialog({ entity, onClose }: { entity?: Brief; onClose: () => void }) {
  const novel = useNovel();
  const navigate = useNavigate();
  const [name, setName] = useState(entity?.name ?? "");
  const [aliases, setAliases] = useState(entity?.aliases.join("\n") ?? "");
  const names = [...new Set([name, ...aliases.split("\n")].map(oneLine))].filter(Boolean);
  const ties = new Map(Object.entries(entity?.known_from ?? {}));

  async function save(world: Changes, form: FormData) {
    const tied = names.map((each, at) => [each, textOf(form, `from${at}`)] as const);
    const body = {
      name,
      aliases: names.slice(1),
      kind: textOf(form, "kind") as Kind,
      importance: (textOf(form, "importance") || null) as Brief["importance"],
      known_from: Object.fromEntries(tied.filter(([, chapterId]) => chapterId)),
    };
    if (entity) await world.editEntity(entity.id, body);
    else void navigate(entryLink(novel.id, (await world.addEntity(body)).id));
  }

  return (
    <ChangeDialog title={entity ? t.editEntry : t.newEntry} onClose={onClose} save={save}>
      <TextField
        label={t.name}
        value={name}
        required
        maxLength={200}
        autoComplete="off"
        onChange={({ target }) => setName(target.value)}
      />
      <div className="world-pair">
        <Select
          name="kind"
          label={t.kindLabel}
          defaultValue={entity?.kind}
          options={KINDS.map((kind) => [kind, t.kind[kind]])}
        />
        <Select
          name="importance"
          label={t.importance}
          defaultValue={entity?.importance ?? ""}
          none="–"
          options={Object.entries(t.ranks)}
        />
      </div>
      <TextArea
        label={t.aliases}
        hint={t.aliasesHint}
        rows={3}
        value={aliases}
        onChange={({ target }) => setAliases(target.value)}
      />
      {names.length > 0 && (
        <details className="world-details" open={ties.size > 0}>
          <summary>{t.firstReader}</summary>
          <div className="world-pair">
            {names.map((each, at) => (
              <ChapterSelect
                key={at ? each : ""}
                name={`from${at}`}
                label={each}
                none={t.firstUse}
                defaultValue={ties.get(at ? each : (entity?.name ?? ""))}
              />
            ))}
          </div>
        </details>
      )}
    </ChangeDialog>
  );
}
