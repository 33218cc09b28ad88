import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, unwrap, type Schemas } from "@/api/client";
import { refresh } from "@/api/queries";
import { common, formatNumber } from "@/i18n";
import { Button, FormDialog, SearchField, Section, TextField, toast, useDebounced } from "@/ui";
import { Paged } from "./Paged";
import { t } from "./strings";
import "./operator.css";

type Workspace = Schemas["WorkspaceBalance"];

function GrantDialog({ workspace, onClose }: { workspace: Workspace; onClose: () => void }) {
  // Sending again after a lost reply grants once.
  const [key] = useState(() => crypto.getRandomValues(new Uint32Array(4)).join("-"));
  const grant = useMutation({
    mutationFn: (body: Schemas["Grant"]) =>
      unwrap(
        api.POST("/api/v1/operator/workspaces/{workspace_id}/credits", {
          params: { path: { workspace_id: workspace.id }, header: { "idempotency-key": key } },
          body,
        }),
      ),
    async onSuccess(lot) {
      await refresh("credits");
      toast(t.granted(lot.granted));
      onClose();
    },
    meta: { inline: true },
  });
  const submit = (form: FormData) =>
    grant.mutate({
      amount: Number(form.get("amount")),
      expires_at: form.get("day") ? new Date(`${form.get("day")}T23:59:59`).toISOString() : null,
      note: String(form.get("note")),
    });
  return (
    <FormDialog
      title={t.grantTo(workspace.name)}
      action={t.grant}
      onClose={onClose}
      onSubmit={submit}
      busy={grant.isPending}
      error={grant.error}
    >
      <TextField label={t.amount} name="amount" type="number" min={1} max={100_000_000} required />
      <TextField label={t.lastDay} hint={t.lastDayHint} name="day" type="date" max="8999-01-01" />
      <TextField label={t.note} hint={t.noteHint} name="note" maxLength={200} autoComplete="off" />
    </FormDialog>
  );
}

export default function Balances() {
  const [search, setSearch] = useState("");
  const [chosen, setChosen] = useState<Workspace | null>(null);
  const q = useDebounced(search.trim(), 250);
  return (
    <Section title={t.balances} lead={t.balancesLead}>
      <SearchField label={common.search} maxLength={200} value={search} onChange={(e) => setSearch(e.target.value)} />
      <Paged
        queryKey={["credits", "balances", q]}
        load={(cursor) => unwrap(api.GET("/api/v1/operator/balances", { params: { query: { q, cursor } } }))}
      >
        {(workspaces) => (
          <table className="table operator-figures">
            <thead>
              <tr>
                <th>{t.workspace}</th>
                <th>{t.balance}</th>
                <td />
              </tr>
            </thead>
            <tbody>
              {workspaces.map((workspace) => (
                <tr key={workspace.id}>
                  <td className="operator-target">
                    {workspace.name}
                    <div className="small muted">{workspace.id}</div>
                  </td>
                  <td className="numeric">{formatNumber(workspace.balance)}</td>
                  <td>
                    <Button small aria-label={t.grantTo(workspace.name)} onClick={() => setChosen(workspace)}>
                      {t.grant}
                    </Button>
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        )}
      </Paged>
      {chosen && <GrantDialog workspace={chosen} onClose={() => setChosen(null)} />}
    </Section>
  );
}
