import { useMutation, useQuery } from "@tanstack/react-query";
import { api, unwrap, type Schemas } from "@/api/client";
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
  const question = { title: t.disconnectTitle(provider.label), body: t.disconnectBody, action: t.disconnect };
  return (
    <li className="row">
      <div className="grow">
        {provider.label}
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

function Choices({ table }: { table: Schemas["RouteTable"] }) {
  const chat = table.routes.find(({ scope }) => scope === "chat");
  const connected = table.providers.filter((provider) => provider.connected);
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
      {table.can_connect ? (
        <ConnectForm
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
