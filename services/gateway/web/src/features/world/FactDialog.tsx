import { useState } from "react";
import { Checkbox, Select, TextArea, textOf } from "@/ui";
import { useEntity, type Changes, type Entity, type EntityName, type Fact } from "./api";
import { ChapterSelect, EntityPicker, ChangeDialog } from "./fields";
import { t } from "./strings";

interface Props {
  entityId: string;
  /** Absent for a new one. */
  fact?: Fact;
  supersedesId?: string;
  onClose: () => void;
}

export function FactDialog(props: Props) {
  const entity = useEntity(props.entityId).data;
  return entity && <FactForm entity={entity} {...props} />;
}

function FactForm({ entity, fact, supersedesId, onClose }: Props & { entity: Entity }) {
  const [about, setAbout] = useState<EntityName | null>(entity);
  const [related, setRelated] = useState(entity.related.find(({ id }) => id === fact?.related_entity_id) ?? null);
  const moved = about !== null && about.id !== entity.id;
  const earlier = entity.facts.filter(
    ({ id, status }) => !moved && id !== fact?.id && (status === "canon" || id === fact?.supersedes_id),
  );

  function save(world: Changes, form: FormData) {
    const body = {
      text: textOf(form, "text"),
      quote: textOf(form, "quote") || null,
      from_chapter_id: textOf(form, "from") || null,
      supersedes_id: textOf(form, "replaces") || null,
      related_entity_id: related?.id ?? null,
      pinned: form.has("pinned"),
      planned: form.has("planned"),
    };
    return fact ? world.editFact(fact.id, { ...body, entity_id: about?.id }) : world.addFact(entity.id, body);
  }

  return (
    <ChangeDialog title={fact ? t.editFact : t.addFact} onClose={onClose} save={save}>
      <TextArea name="text" label={t.fact} defaultValue={fact?.text} rows={2} required maxLength={5000} />
      <TextArea
        name="quote"
        label={t.evidence}
        hint={t.evidenceHint}
        defaultValue={fact?.quote ?? ""}
        rows={2}
        maxLength={5000}
      />
      <div className="world-pair">
        <ChapterSelect name="from" label={t.holdsFrom} none={t.noChapter} defaultValue={fact?.from_chapter_id ?? ""} />
        <Select
          name="replaces"
          label={t.replaces}
          defaultValue={fact?.supersedes_id ?? supersedesId}
          none={t.nothing}
          options={earlier.map(({ id, text }) => [id, text.slice(0, 80)])}
        />
        {fact && <EntityPicker label={t.about} value={about} onChange={setAbout} />}
        <EntityPicker label={t.relatedTo} value={related} except={about?.id} onChange={setRelated} />
      </div>
      <div className="stack tight">
        <Checkbox name="pinned" label={t.pin} defaultChecked={fact?.pinned} />
        <Checkbox name="planned" label={t.plan} defaultChecked={fact?.planned} />
      </div>
    </ChangeDialog>
  );
}
