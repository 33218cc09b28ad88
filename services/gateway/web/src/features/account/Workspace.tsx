import { useMutation, useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState } from "react";
import { api, unwrap, type Schemas } from "@/api/client";
import { errorText } from "@/api/problems";
import { queryClient, refresh } from "@/api/queries";
import { useSession } from "@/api/session";
import { common } from "@/i18n";
import {
  Button,
  Checkbox,
  ErrorNotice,
  FormDialog,
  Loaded,
  Notice,
  promptText,
  Section,
  Switch,
  TextField,
} from "@/ui";
import { enterWorkspace, startAfresh } from "./auth";
import { t } from "./strings";

const useChange = () =>
  useMutation({
    mutationFn: (body: Schemas["WorkspaceChange"]) => unwrap(api.PATCH("/api/v1/workspace", { body })),
    // One at a time, so that quick clicks are saved in their order.
    scope: { id: "workspace" },
    onSuccess: (workspace) => Promise.all([queryClient.setQueryData(["workspace"], workspace), refresh("session")]),
  });

function Providers({ saved, readOnly }: { saved: string[] | null; readOnly: boolean }) {
  const known = useQuery({
    queryKey: ["workspace", "providers"],
    queryFn: () => unwrap(api.GET("/api/v1/workspace/providers")),
  });
  const change = useChange();
  const [chosen, setChosen] = useState<{ allowed: string[] | null }>();
  const allowed = chosen ? chosen.allowed : saved;
  const providers = new Map(known.data?.items.map((each) => [each.name, each]));
  const names = [...new Set([...providers.keys(), ...(allowed ?? [])])];
  function allow(allowed_providers: string[] | null) {
    setChosen({ allowed: allowed_providers });
    change.mutate({ allowed_providers }, { onSettled: () => setChosen(undefined) });
  }
  return (
    <div className="card stack">
      <Switch
        label={t.allProviders}
        checked={!allowed}
        disabled={readOnly || known.isPending}
        onChange={() => allow(allowed ? null : names)}
      />
      {allowed &&
        names.map((name) => (
          <Checkbox
            key={name}
            label={
              <>
                {providers.get(name)?.label || name}
                {providers.get(name)?.aggregator && <div className="muted small">{t.aggregator}</div>}
                {providers.get(name)?.search && <div className="muted small">{t.search}</div>}
              </>
            }
            checked={allowed.includes(name)}
            disabled={readOnly}
            onChange={({ target }) => allow(target.checked ? [...allowed, name] : allowed.filter((n) => n !== name))}
          />
        ))}
      {allowed?.length === 0 && <Notice tone="warn">{t.noProvider}</Notice>}
      <ErrorNotice error={known.error} onRetry={known.refetch} />
    </div>
  );
}

function Erasure({ name }: { name: string }) {
  const [asking, setAsking] = useState(false);
  const erase = useMutation({
    mutationFn: (name: string) => unwrap(api.POST("/api/v1/workspace/erase", { body: { name } })),
    onSuccess: startAfresh,
    meta: { inline: true },
  });
  return (
    <Section title={t.erase} lead={t.eraseLead}>
      <div>
        <Button onClick={() => setAsking(true)}>{t.erase}…</Button>
      </div>
      {asking && (
        <FormDialog
          title={t.erase}
          action={t.erase}
          danger
          busy={erase.isPending}
          onSubmit={(form) => erase.mutate(String(form.get("name")))}
          onClose={() => setAsking(false)}
        >
          <p>{t.eraseLead}</p>
          <TextField
            label={t.typeName(name)}
            name="name"
            autoComplete="off"
            required
            error={erase.error ? errorText(erase.error) : undefined}
          />
        </FormDialog>
      )}
    </Section>
  );
}

export default function Workspace() {
  const session = useSession();
  const { name } = session.workspace;
  const owner = session.role === "owner";
  const workspace = useQuery({ queryKey: ["workspace"], queryFn: () => unwrap(api.GET("/api/v1/workspace")) });
  const change = useChange();
  const create = useMutation({
    mutationFn: async (name: string) =>
      enterWorkspace((await unwrap(api.POST("/api/v1/workspaces", { body: { name } }))).id),
  });
  async function askName(title: string, action: string, value: string, then: (name: string) => void) {
    const answer = await promptText({ title, action, value, label: t.name, maxLength: 100 });
    if (answer) then(answer);
  }
  const add = !session.confined && (
    <Button icon={Plus} onClick={() => askName(t.newWorkspace, common.create, "", create.mutate)}>
      {t.newWorkspace}
    </Button>
  );
  return (
    <>
      <Section title={t.workspace} lead={t.workspaceLead} actions={add}>
        <div className="card row">
          <h3 className="grow">{name}</h3>
          {owner && (
            <Button small onClick={() => askName(common.rename, common.save, name, (name) => change.mutate({ name }))}>
              {common.rename}
            </Button>
          )}
        </div>
      </Section>
      <Section title={t.providers} lead={t.providersLead}>
        <Loaded query={workspace}>{(data) => <Providers saved={data.allowed_providers} readOnly={!owner} />}</Loaded>
      </Section>
      {owner && <Erasure name={name} />}
    </>
  );
}
