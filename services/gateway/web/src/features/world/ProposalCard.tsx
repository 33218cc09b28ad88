import { Merge } from "lucide-react";
import { memo, useState } from "react";
import { Link } from "react-router";
import type { Schemas } from "@/api/client";
import { useNovel } from "@/api/novels";
import { Badge, Button, Checkbox } from "@/ui";
import { entryLink, useChange, type View } from "./api";
import { EntityDialog } from "./EntityDialog";
import { FactDialog } from "./FactDialog";
import { FactText } from "./FactText";
import { mergeEntity } from "./merge";
import { t } from "./strings";
import { Verdict } from "./Verdict";

type Proposal = Schemas["Proposal"];

export interface Selection {
  has: (id: string) => boolean;
  set: (ids: string[], on: boolean) => void;
}

const ENTITY_STATUS = { open: "pending", flagged: null, rejected: "rejected" };

/** What a decision on the whole card covers. An entry that is already canon is only its heading. */
export const idsOf = ({ entity, facts }: Proposal, view: View) =>
  [...(entity.status === ENTITY_STATUS[view] ? [entity] : []), ...facts].map(({ id }) => id);

export function ProposalCard({ proposal, view, selection }: { proposal: Proposal; view: View; selection: Selection }) {
  const { entity, namesakes, facts, more_facts } = proposal;
  const novel = useNovel();
  const change = useChange();
  const [editing, setEditing] = useState(false);
  const ids = idsOf(proposal, view);
  return (
    <section className="world-proposal card" aria-label={entity.name}>
      <header className="row">
        <Checkbox
          hideLabel
          label={t.select(entity.name)}
          checked={ids.every(selection.has)}
          onChange={({ target }) => selection.set(ids, target.checked)}
        />
        <div className="row wrap grow">
          <h2>
            <Link className="world-name" to={entryLink(novel.id, entity.id)}>
              {entity.name}
            </Link>
          </h2>
          <span className="small muted">{t.kind[entity.kind]}</span>
          {entity.status === "pending" && <Badge tone="accent">{t.newEntry}</Badge>}
        </div>
        {ids.includes(entity.id) && (
          <Verdict status={entity.status} entity_ids={[entity.id]} onEdit={() => setEditing(true)} />
        )}
      </header>
      {namesakes.length > 0 && (
        <div className="world-namesakes row wrap small muted">
          {t.sameAs}
          {namesakes.map((other) => (
            <Button
              key={other.id}
              small
              icon={Merge}
              onClick={() => change.mutate((world) => mergeEntity(world, entity, other))}
            >
              {other.name}
            </Button>
          ))}
        </div>
      )}
      <ul className="plain-list">
        {facts.map((fact) => (
          <ProposedFact key={fact.id} fact={fact} checked={selection.has(fact.id)} choose={selection.set} />
        ))}
      </ul>
      {more_facts > 0 && <p className="small muted">{t.moreFacts(more_facts)}</p>}
      {editing && <EntityDialog entity={entity} onClose={() => setEditing(false)} />}
    </section>
  );
}

interface FactProps {
  fact: Schemas["ProposedFact"];
  checked: boolean;
  choose: Selection["set"];
}

// A page may hold a thousand, so ticking or deciding one must not draw the others again.
const ProposedFact = memo(function ProposedFact({ fact, checked, choose }: FactProps) {
  const change = useChange();
  const [editing, setEditing] = useState(false);
  const edit = (body: Schemas["FactChange"]) => () => change.mutate((world) => world.editFact(fact.id, body));
  return (
    <li className="world-fact">
      <Checkbox
        hideLabel
        label={t.select(fact.text)}
        checked={checked}
        onChange={({ target }) => choose([fact.id], target.checked)}
      />
      <FactText fact={fact} />
      <Verdict status={fact.status} fact_ids={[fact.id]} onEdit={() => setEditing(true)} />
      {fact.status === "canon" && (
        <div className="world-aside">
          <Button small onClick={edit({ quote: null })}>
            {t.keep}
          </Button>
        </div>
      )}
      {fact.status !== "rejected" &&
        fact.conflicts.map(({ fact: canon, reason }) => (
          <div key={canon.id} className={`world-aside world-clash ${reason}`}>
            <div className="eyebrow">{t.clash[reason]}</div>
            <FactText fact={canon} />
            <div className="row wrap">
              <Button small onClick={edit({ status: "canon", supersedes_id: canon.id })}>
                {t.replaceIt}
              </Button>
              <Button small onClick={() => change.mutate((world) => world.mergeFact(fact.id, canon.id))}>
                {t.sameFact}
              </Button>
            </div>
          </div>
        ))}
      {editing && <FactDialog entityId={fact.entity_id} fact={fact} onClose={() => setEditing(false)} />}
    </li>
  );
});
