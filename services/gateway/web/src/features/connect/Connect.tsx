import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "react-router";
import { api, unwrap, type Schemas } from "@/api/client";
import { useSession } from "@/api/session";
import { links } from "@/shell";
import { Button, confirm, Loaded, Notice, Section } from "@/ui";
import { modelsChanged, routesQuery } from "../operator/api";
import { ConnectForm } from "./ConnectForm";
import { t } from "./strings";

function Connection({ provider }: { provider: Schemas["ModelProvider"] }) {
  const disconnect = useMutation({
    mutationFn: () =>
      unwrap(api.DELETE("/api/v1/operator/connections/{provider}", { params: { path: { provider: provider.name } } })),
    onSettled: modelsChanged,
  });
  const label = provider.hosted ? provider.label : t.yourServer;
  const question = { title: t.disconnectTitle(label), body: t.disconnectBody, action: t.disconnect };
  return (
    <li className="row">
      <div className="grow">
        {label}
        <div className="small muted truncate">{provider.base_url}</div>
      </div>
      <Button
        variant="ghost"
        onClick={async () => (await confirm({ ...question, danger: true })) && disconnect.mutate()}
      >
        {t.disconnect}
      </Button>
    </li>
  );
}

const focus = (element: HTMLElement | null) => element?.focus();

function Onward({ onAnother }: { onAnother: () => void }) {
  const novelId = useSession().active_novel_id;
  return (
    <div className="row wrap">
      <Link className="button primary" ref={focus} to={novelId ? links.chat(novelId) : links.library}>
        {novelId ? t.toChat : t.toLibrary}
      </Link>
      <Button onClick={onAnother}>{t.another}</Button>
    </div>
  );
}

function Choices({ table }: { table: Schemas["RouteTable"] }) {
  const chat = table.routes.find(({ scope }) => scope === "chat");
  const connected = table.providers.filter((provider) => provider.connected);
  const [done, setDone] = useState(false);
  return (
    <>
      <p>
        {!chat?.primary ? t.noModel : chat.source === "trial" ? t.onTrial : t.inUse(chat.primary, chat.fallback)}{" "}
        {chat?.source === "override" && t.overridden}
      </p>
      {connected.length > 0 && (
        <ul className="card rows" aria-label={t.connections}>
          {connected.map((provider) => (
            <Connection key={provider.name} provider={provider} />
          ))}
        </ul>
      )}
      {done && connected.length > 0 ? (
        <Onward onAnother={() => setDone(false)} />
      ) : table.can_connect ? (
        <ConnectForm
          onConnected={() => setDone(true)}
          providers={table.providers.filter((provider) => provider.hosted)}
          primary={chat?.source === "trial" ? null : (chat?.default_primary ?? null)}
        />
      ) : (
        <Notice>{t.fixed}</Notice>
      )}
    </>
  );
}

export default function Connect() {
  return (
    <Section title={t.connect} lead={t.lead}>
      <Loaded query={useQuery(routesQuery)}>{(table) => <Choices table={table} />}</Loaded>
    </Section>
  );
}
