import { useState } from "react";
import { NavLink, useParams, useSearchParams } from "react-router";
import { useNovel } from "@/api/novels";
import { common } from "@/i18n";
import { Badge, Button, cx, EmptyState, ErrorNotice, SearchField, Select, useDebounced } from "@/ui";
import { entryLink, KINDS, useEntities } from "./api";
import { EntityView } from "./EntityView";
import { t } from "./strings";

export function Entries() {
  const novel = useNovel();
  const { entityId } = useParams();
  const [search, setSearch] = useSearchParams();
  const [typed, setTyped] = useState("");
  const kind = KINDS.find((each) => each === search.get("kind"));
  const list = useEntities({ q: useDebounced(typed.trim(), 150), kind });
  const entities = list.data?.pages.flatMap((page) => page.items);
  return (
    <div className="world-entries">
      <nav className={cx("world-index stack", entityId && "desktop-only")} aria-label={t.sections.entries}>
        <div className="stack tight">
          <SearchField
            label={t.search}
            value={typed}
            maxLength={200}
            onChange={({ target }) => setTyped(target.value)}
          />
          <Select
            hideLabel
            label={t.kindLabel}
            value={kind ?? ""}
            onChange={({ target }) => setSearch(target.value ? { kind: target.value } : {}, { replace: true })}
            none={t.everyKind}
            options={KINDS.map((each) => [each, t.kinds[each]])}
          />
        </div>
        <ErrorNotice error={list.error} onRetry={list.refetch} />
        <ul className="plain-list">
          {entities?.map((entity) => (
            <li key={entity.id}>
              <NavLink to={{ pathname: entryLink(novel.id, entity.id), search: search.toString() }} className="row">
                <span className="serif truncate grow">{entity.name}</span>
                {entity.status === "pending" ? (
                  <Badge tone="accent">{t.status.pending}</Badge>
                ) : (
                  entity.kind !== "character" && <span className="small muted">{t.kind[entity.kind]}</span>
                )}
              </NavLink>
            </li>
          ))}
          {entities?.length === 0 && <li className="muted">{t.noMatch}</li>}
          {list.hasNextPage && (
            <li>
              <Button variant="ghost" busy={list.isFetchingNextPage} onClick={() => list.fetchNextPage()}>
                {common.showMore}
              </Button>
            </li>
          )}
        </ul>
      </nav>
      {entityId ? (
        <EntityView key={entityId} id={entityId} />
      ) : (
        <div className="desktop-only">
          <EmptyState title={t.pickEntry} />
        </div>
      )}
    </div>
  );
}
