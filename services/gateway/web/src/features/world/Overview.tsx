import { Globe } from "lucide-react";
import { useState } from "react";
import { Link, useNavigate } from "react-router";
import type { Schemas } from "@/api/client";
import { useNovel } from "@/api/novels";
import { formatNumber } from "@/i18n";
import { Button, cx, EmptyState, Loaded, Notice, Section, Select } from "@/ui";
import { entryLink, KINDS, useDashboard, useWaiting, worldLink, type Kind } from "./api";
import { Graph } from "./Graph";
import { HeatMap } from "./HeatMap";
import { t } from "./strings";

const ON_A_SHELF = 6;

export const Overview = () => <Loaded query={useDashboard()}>{(dashboard) => <Glance {...dashboard} />}</Loaded>;

function Glance({ chapters, shelves, related, relations }: Schemas["Dashboard"]) {
  const novel = useNovel();
  const navigate = useNavigate();
  const { undecided, flagged } = useWaiting();
  const [chosen, choose] = useState<Kind>("character");
  if (shelves.every(({ count }) => !count)) {
    return (
      <EmptyState icon={Globe} title={t.emptyTitle}>
        {t.emptyBody}
      </EmptyState>
    );
  }
  const ordered = shelves.toSorted((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
  const named = ordered.filter(({ leading }) => leading[0]?.mentions);
  const mapped = named.find(({ kind }) => kind === chosen) ?? named[0];
  const review = (query: string) => (
    <Button small onClick={() => navigate(worldLink(novel.id, `proposals${query}`))}>
      {t.review}
    </Button>
  );
  const kinds = named.length > 1 && (
    <Select
      hideLabel
      label={t.kindLabel}
      value={mapped?.kind}
      onChange={({ target }) => choose(target.value as Kind)}
      options={named.map(({ kind }) => [kind, t.kinds[kind]])}
    />
  );
  return (
    <div className="stack loose">
      {undecided + flagged > 0 && (
        <div className="stack tight">
          {undecided > 0 && <Notice action={review("")}>{t.waiting(undecided)}</Notice>}
          {flagged > 0 && (
            <Notice tone="warn" action={review("?view=flagged")}>
              {t.flagged(flagged)}
            </Notice>
          )}
        </div>
      )}
      <div className="world-shelves">
        {ordered.map((shelf, at) => (at < 3 || shelf.count > 0) && <Shelf key={shelf.kind} {...shelf} />)}
      </div>
      {mapped && (
        <Section title={t.whoWhere} lead={t.heatHint} actions={kinds}>
          <HeatMap chapters={chapters} rows={mapped.leading.filter(({ mentions }) => mentions)} />
        </Section>
      )}
      <Section title={t.relations} lead={relations.length ? t.graphHint : t.noRelations}>
        {relations.length > 0 && <Graph entities={related} relations={relations} />}
      </Section>
    </div>
  );
}

function Shelf({ kind, count, leading }: Schemas["Shelf"]) {
  const novel = useNovel();
  return (
    <section className="card stack tight" aria-label={t.kinds[kind]}>
      <div className="row between">
        <h2 className="eyebrow">{t.kinds[kind]}</h2>
        {count > ON_A_SHELF && (
          <Link className="small" to={worldLink(novel.id, `entries?kind=${kind}`)}>
            {t.all(count)}
          </Link>
        )}
      </div>
      {leading.slice(0, ON_A_SHELF).map(({ id, name, status, mentions }) => (
        <Link key={id} to={entryLink(novel.id, id)} className="world-name row">
          <span className={cx("serif truncate grow", status === "pending" && "world-proposed")} title={name}>
            {name}
          </span>
          <span className="small muted numeric" title={t.mentions(mentions)}>
            {mentions > 0 && formatNumber(mentions)}
          </span>
        </Link>
      ))}
      {count === 0 && <p className="muted">{t.noneYet}</p>}
    </section>
  );
}
