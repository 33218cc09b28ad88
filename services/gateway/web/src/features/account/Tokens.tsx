import { useMutation, useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState } from "react";
import { api, unwrap, type Schemas } from "@/api/client";
import { refresh } from "@/api/queries";
import { useSession } from "@/api/session";
import { common, formatDate } from "@/i18n";
import { Badge, Button, confirm, FormDialog, Loaded, Section, Select, TextField, textOf } from "@/ui";
import { Entries, Entry, ShownOnce } from "./parts";
import { t } from "./strings";

function Token({ token }: { token: Schemas["Token"] }) {
  const { user } = useSession();
  const revoke = useMutation({
    mutationFn: () => unwrap(api.DELETE("/api/v1/tokens/{token_id}", { params: { path: { token_id: token.id } } })),
    onSettled: () => refresh("tokens"),
  });
  const facts = [
    token.user_id !== user.id && token.user_name,
    t.made(formatDate(token.created_at)),
    token.expires_at && t.until(formatDate(token.expires_at)),
  ];
  const name = token.name || t.token;
  const question = { title: t.revokeTitle(name), body: token.confined ? t.revokeBody : t.revokeSignIn };
  return (
    <Entry
      title={
        <>
          {name} {!token.confined && <Badge>{t.forSignIn}</Badge>}
        </>
      }
      detail={facts.filter(Boolean).join(" · ")}
    >
      <Button
        variant="ghost"
        onClick={async () => (await confirm({ ...question, action: t.revoke, danger: true })) && revoke.mutate()}
      >
        {t.revoke}
      </Button>
    </Entry>
  );
}

export default function Tokens() {
  const { confined } = useSession();
  const [asking, setAsking] = useState(false);
  const tokens = useQuery({ queryKey: ["tokens"], queryFn: () => unwrap(api.GET("/api/v1/tokens")) });
  const create = useMutation({
    mutationFn: (body: Schemas["TokenRequest"]) => unwrap(api.POST("/api/v1/tokens", { body })),
    onSuccess: () => (setAsking(false), refresh("tokens")),
  });
  const add = !confined && (
    <Button icon={Plus} onClick={() => setAsking(true)}>
      {t.newToken}
    </Button>
  );
  return (
    <Section title={t.tokens} lead={t.tokensLead} actions={add}>
      <Loaded query={tokens}>
        {({ items }) => (
          <Entries>
            {items.map((token) => (
              <Token key={token.id} token={token} />
            ))}
          </Entries>
        )}
      </Loaded>
      {asking && (
        <FormDialog
          title={t.newToken}
          action={common.create}
          busy={create.isPending}
          onSubmit={(form) => create.mutate({ name: textOf(form, "name"), days: Number(textOf(form, "days")) || null })}
          onClose={() => setAsking(false)}
        >
          <TextField label={t.name} name="name" maxLength={100} autoComplete="off" required />
          <Select
            label={t.lifetime}
            name="days"
            defaultValue={90}
            options={[30, 90, 365, 0].map((days) => [days, days ? t.inDays(days) : t.never])}
          />
        </FormDialog>
      )}
      {create.data && (
        <ShownOnce title={t.token} hint={t.tokenHint} secret={create.data.token} onClose={create.reset} />
      )}
    </Section>
  );
}
