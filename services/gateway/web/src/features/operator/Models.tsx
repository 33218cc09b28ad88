import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, unwrap, type Schemas } from "@/api/client";
import { formatDateTime } from "@/i18n";
import { scopeName } from "@/runs";
import { Badge, Button, Loaded, Notice, Section } from "@/ui";
import { routesQuery, split } from "./api";
import { Paged } from "./Paged";
import { RouteDialog } from "./RouteDialog";
import { t } from "./strings";
import "./operator.css";

type Table = Schemas["RouteTable"];

const TONES = { closed: "good", open: "bad", half_open: "warn" } as const;

function Route({ route, table }: { route: Schemas["ScopeRoute"]; table: Table }) {
  const [editing, setEditing] = useState(false);
  const name = scopeName(route.scope);
  return (
    <li className="stack tight">
      <div className="operator-route">
        <div>
          <strong>{name}</strong>
          <div className="small muted">{t.sources[route.source]}</div>
        </div>
        {(["primary", "fallback"] as const).map((place) => {
          const state = table.breakers.find(({ target }) => target === route[place])?.state ?? "closed";
          return (
            <div key={place} className="operator-target">
              <div className="small muted">{t[place]}</div>
              {route[place] ?? <span className="muted">{t.none}</span>}{" "}
              {state !== "closed" && <Badge tone={TONES[state]}>{t.breakers[state]}</Badge>}
            </div>
          );
        })}
        <Button small aria-label={t.changeScope(name)} onClick={() => setEditing(true)}>
          {t.change}
        </Button>
      </div>
      {route.problem && (
        <Notice tone="warn">
          {t.setAside} {route.problem}
        </Notice>
      )}
      {editing && <RouteDialog route={route} providers={table.providers} onClose={() => setEditing(false)} />}
    </li>
  );
}

function Health({ table }: { table: Table }) {
  return (
    <Section title={t.health} lead={t.healthLead}>
      <ul className="card rows" aria-label={t.health}>
        {table.breakers.map(({ target, state, failures, last_error, retry_in_seconds }) => {
          const provider = table.providers.find(({ name }) => name === split(target).provider);
          const facts = [
            provider && t.slots(provider.slots_busy, provider.slots, provider.slots_waiting),
            failures > 0 && `${t.inARow(failures)} (${last_error})`,
            retry_in_seconds > 0 && t.retryIn(Math.ceil(retry_in_seconds)),
          ];
          return (
            <li key={target} className="row">
              <div className="grow operator-target">
                {target}
                <div className="small muted">{facts.filter(Boolean).join(" · ")}</div>
              </div>
              <Badge tone={TONES[state]}>{t.breakers[state]}</Badge>
            </li>
          );
        })}
      </ul>
    </Section>
  );
}

const pair = (...targets: (string | null)[]) => targets.filter(Boolean).join(" + ") || t.none;

const Changes = () => (
  <Section title={t.changes}>
    <Paged
      queryKey={["models", "changes"]}
      load={(cursor) => unwrap(api.GET("/api/v1/operator/route-changes", { params: { query: { cursor, limit: 20 } } }))}
    >
      {(changes) =>
        changes.length ? (
          <ul className="card rows" aria-label={t.changes}>
            {changes.map((change) => (
              <li key={change.id} className="operator-target">
                {change.actor} {t.actions[change.action]} <strong>{scopeName(change.subject)}</strong>
                <div className="small muted">
                  {formatDateTime(change.at)} · {pair(change.old_primary, change.old_fallback)} →{" "}
                  {pair(change.primary, change.fallback)}
                </div>
              </li>
            ))}
          </ul>
        ) : (
          <p className="muted">{t.noChanges}</p>
        )
      }
    </Paged>
  </Section>
);

export default function Models() {
  return (
    <Loaded query={useQuery(routesQuery)}>
      {(table) => (
        <>
          <Section title={t.models} lead={t.modelsLead}>
            <ul className="card rows" aria-label={t.models}>
              {table.routes.map((route) => (
                <Route key={route.scope} route={route} table={table} />
              ))}
            </ul>
          </Section>
          {table.breakers.length > 0 && <Health table={table} />}
          <Changes />
        </>
      )}
    </Loaded>
  );
}
