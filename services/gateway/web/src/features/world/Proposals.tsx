import { Check, CircleCheck, ListChecks, Undo2, X } from "lucide-react";
import { useCallback, useState } from "react";
import { useSearchParams } from "react-router";
import type { Schemas } from "@/api/client";
import { common } from "@/i18n";
import { Button, Checkbox, EmptyState, ErrorNotice, Loading, Select } from "@/ui";
import { useChange, useProposals, type View } from "./api";
import { idsOf, ProposalCard, type Selection } from "./ProposalCard";
import { t } from "./strings";

const VIEWS = Object.keys(t.views) as View[];

export function Proposals() {
  const [search, setSearch] = useSearchParams();
  const view = VIEWS.find((each) => each === search.get("view")) ?? "open";
  const [chosen, choose] = useState<ReadonlySet<string>>(new Set());
  const list = useProposals(view);
  const change = useChange();
  const proposals = list.data?.pages.flatMap((page) => page.items) ?? [];
  const facts = proposals.flatMap((proposal) => proposal.facts);
  const shown = proposals.flatMap((proposal) => idsOf(proposal, view));
  const count = shown.filter((id) => chosen.has(id)).length;
  const set = useCallback<Selection["set"]>(
    (ids, on) => choose((old) => new Set(on ? [...old, ...ids] : [...old].filter((id) => !ids.includes(id)))),
    [],
  );
  const selection: Selection = { has: (id) => chosen.has(id), set };
  const sound = facts.filter((fact) => fact.quote && !fact.evidence_lost && !fact.conflicts.length);
  const picked = (items: { id: string }[]) =>
    items.map(({ id }) => id).filter((id) => chosen.has(id) && shown.includes(id));
  const bulk = (action: Schemas["Decision"]["action"]) => ({
    small: true,
    disabled: !count || change.isPending,
    onClick() {
      const ids = { entity_ids: picked(proposals.map(({ entity }) => entity)), fact_ids: picked(facts) };
      change.mutate((world) => world.decide({ action, ...ids }), { onSuccess: () => choose(new Set()) });
    },
  });
  return (
    <div className="world-column stack">
      <div className="world-bar row wrap" role="toolbar" aria-label={t.sections.proposals}>
        <Select
          hideLabel
          label={t.sections.proposals}
          value={view}
          onChange={({ target }) => setSearch({ view: target.value })}
          options={VIEWS.map((each) => [each, t.views[each]])}
        />
        {shown.length > 0 && (
          <>
            <Checkbox
              label={count ? t.selected(count) : t.selectAll}
              checked={count === shown.length}
              onChange={({ target }) => selection.set(shown, target.checked)}
            />
            <span className="grow" />
            {view === "open" && (
              <Button icon={Check} variant="primary" {...bulk("approve")}>
                {t.approve}
              </Button>
            )}
            <Button icon={view === "rejected" ? Undo2 : X} {...bulk(view === "rejected" ? "reopen" : "reject")}>
              {view === "rejected" ? t.reopen : t.reject}
            </Button>
          </>
        )}
      </div>
      {view === "open" && sound.length > 1 && (
        <div>
          <Button small icon={ListChecks} onClick={() => choose(new Set(sound.map(({ id }) => id)))}>
            {t.selectClear}
          </Button>
        </div>
      )}
      <ErrorNotice error={list.error} onRetry={list.refetch} />
      {list.isLoading && <Loading />}
      {list.data && !proposals.length && <EmptyState icon={CircleCheck} title={t.nothingIn[view]} />}
      {proposals.map((proposal) => (
        <ProposalCard key={proposal.entity.id} proposal={proposal} view={view} selection={selection} />
      ))}
      {list.hasNextPage && (
        <Button busy={list.isFetchingNextPage} onClick={() => list.fetchNextPage()}>
          {common.showMore}
        </Button>
      )}
    </div>
  );
}
