import { ArrowLeft, History, Merge, Pencil, Pin, Plus, Trash2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Link, useNavigate } from "react-router";
import { api, unwrap } from "@/api/client";
import { useNovel } from "@/api/novels";
import { common } from "@/i18n";
import { Badge, Button, confirm, Dialog, IconButton, Loaded, Menu, MenuItem } from "@/ui";
import { entryLink, useChange, useEntity, useWorldQuery, WORLD, worldLink } from "./api";
import type { Entity, EntityName, Fact } from "./api";
import { EntityDialog } from "./EntityDialog";
import { FactDialog } from "./FactDialog";
import { FactText } from "./FactText";
import { EntityPicker } from "./fields";
import { HeatMap } from "./HeatMap";
import { mergeEntity } from "./merge";
import { t } from "./strings";
import { Verdict } from "./Verdict";

type Editing = { fact?: Fact; supersedesId?: string };

export function EntityView({ id }: { id: string }) {
  const novel = useNovel();
  return (
    <article className="stack loose">
      <Link className="row tight small phone-only" to={worldLink(novel.id, "entries")}>
        <ArrowLeft aria-hidden size={14} /> {t.back}
      </Link>
      <Loaded query={useEntity(id)}>
        {(entity) => (
          <>
            <Heading entity={entity} />
            {entity.status !== "rejected" && <Appearances id={id} />}
            <Facts entity={entity} />
          </>
        )}
      </Loaded>
    </article>
  );
}

function Heading({ entity }: { entity: Entity }) {
  const novel = useNovel();
  const navigate = useNavigate();
  const change = useChange();
  const [dialog, setDialog] = useState<"edit" | "merge" | null>(null);
  const remove = () =>
    change.mutate(async (world) => {
      const question = { title: t.deleteEntry(entity.name), body: <p>{t.deleteEntryBody}</p> };
      if (!(await confirm({ ...question, action: common.delete, danger: true }))) return;
      await world.deleteEntity(entity.id);
      await navigate(worldLink(novel.id, "entries"));
    });
  const merge = (into: EntityName | null) => {
    setDialog(null);
    change.mutate(async (world) => {
      if (into && (await mergeEntity(world, entity, into))) await navigate(entryLink(novel.id, into.id));
    });
  };
  return (
    <header className="world-entry-heading row">
      <div className="stack tight grow">
        <div className="row">
          <span className="eyebrow">
            {t.kind[entity.kind]} {entity.importance && `· ${t.ranks[entity.importance]}`}
          </span>
          {entity.status !== "canon" && <Badge tone="accent">{t.status[entity.status]}</Badge>}
        </div>
        <h2>{entity.name}</h2>
        {entity.aliases.length > 0 && <p className="muted">{`${t.also}: ${entity.aliases.join(" · ")}`}</p>}
      </div>
      {entity.status === "canon" ? (
        <IconButton icon={Pencil} label={t.editEntry} onClick={() => setDialog("edit")} />
      ) : (
        <Verdict status={entity.status} entity_ids={[entity.id]} onEdit={() => setDialog("edit")} />
      )}
      <Menu>
        <MenuItem icon={Merge} onSelect={() => setDialog("merge")}>
          {t.mergeInto}
        </MenuItem>
        <MenuItem icon={Trash2} danger onSelect={remove}>
          {common.delete}
        </MenuItem>
      </Menu>
      {dialog === "edit" && <EntityDialog entity={entity} onClose={() => setDialog(null)} />}
      {dialog === "merge" && (
        <Dialog title={t.mergeInto} onClose={() => setDialog(null)}>
          <EntityPicker label={t.sameAs} value={null} except={entity.id} onChange={merge} />
        </Dialog>
      )}
    </header>
  );
}

function Appearances({ id: entity_id }: { id: string }) {
  const { data } = useWorldQuery(["appearances", entity_id], (path) =>
    unwrap(api.GET(`${WORLD}/entities/{entity_id}/appearances`, { params: { path: { ...path, entity_id } } })),
  );
  return !!data?.presence.mentions && <HeatMap chapters={data.chapters} rows={[data.presence]} bare />;
}

function Facts({ entity }: { entity: Entity }) {
  const [editing, setEditing] = useState<Editing | null>(null);
  const canon = entity.facts.filter(({ status }) => status === "canon");
  const named = (id: string | null) => entity.related.find((each) => each.id === id);
  const own = (fact: Fact) => (
    <li key={fact.id} className="world-fact">
      <FactText fact={fact} other={named(fact.related_entity_id)} />
      {fact.status === "canon" ? (
        <FactMenu fact={fact} edit={setEditing} />
      ) : (
        <Verdict status={fact.status} fact_ids={[fact.id]} onEdit={() => setEditing({ fact })} />
      )}
    </li>
  );
  const theirs = (fact: Fact) => (
    <li key={fact.id} className="world-fact">
      <FactText fact={fact} other={named(fact.entity_id)} />
      {fact.status === "pending" && <Badge tone="accent">{t.status.pending}</Badge>}
    </li>
  );
  const profile = canon.filter((fact) => !fact.superseded && !fact.planned);
  return (
    <>
      <section aria-label={t.profile}>
        <div className="row between">
          <h3 className="eyebrow">{t.profile}</h3>
          <Button small variant="ghost" icon={Plus} onClick={() => setEditing({})}>
            {t.addFact}
          </Button>
        </div>
        <ul className="plain-list">{profile.map(own)}</ul>
        {profile.length === 0 && <p className="muted">{t.noFacts}</p>}
      </section>
      <Group title={t.history}>{canon.filter((fact) => fact.superseded).map(own)}</Group>
      <Group title={t.plans}>{canon.filter((fact) => fact.planned && !fact.superseded).map(own)}</Group>
      <Group title={t.undecided}>
        {entity.facts.filter(({ status }) => status === "pending" || status === "unsupported").map(own)}
      </Group>
      <Group title={t.mentionedIn}>{entity.mentioned_in.map(theirs)}</Group>
      {editing && <FactDialog entityId={entity.id} {...editing} onClose={() => setEditing(null)} />}
    </>
  );
}

function Group({ title, children }: { title: string; children: ReactNode[] }) {
  return (
    children.length > 0 && (
      <section aria-label={title}>
        <h3 className="eyebrow">{title}</h3>
        <ul className="plain-list">{children}</ul>
      </section>
    )
  );
}

function FactMenu({ fact, edit }: { fact: Fact; edit: (editing: Editing) => void }) {
  const change = useChange();
  const remove = () =>
    change.mutate(async (world) => {
      const question = { title: t.deleteFact, body: <p>{fact.text}</p>, action: common.delete, danger: true };
      if (await confirm(question)) await world.deleteFact(fact.id);
    });
  return (
    <Menu small>
      <MenuItem icon={Pencil} onSelect={() => edit({ fact })}>
        {common.edit}
      </MenuItem>
      <MenuItem icon={History} onSelect={() => edit({ supersedesId: fact.id })}>
        {t.changed}
      </MenuItem>
      <MenuItem
        icon={Pin}
        checked={fact.pinned}
        onSelect={() => change.mutate((world) => world.editFact(fact.id, { pinned: !fact.pinned }))}
      >
        {t.pin}
      </MenuItem>
      <MenuItem icon={Trash2} danger onSelect={remove}>
        {common.delete}
      </MenuItem>
    </Menu>
  );
}
