import { useMutation, useQuery } from "@tanstack/react-query";
import { UserPlus } from "lucide-react";
import { useState } from "react";
import { api, unwrap, type Schemas } from "@/api/client";
import { refresh } from "@/api/queries";
import { useSession } from "@/api/session";
import { formatDate } from "@/i18n";
import { Badge, Button, confirm, FormDialog, Loaded, Section, Select, TextField, textOf, type Option } from "@/ui";
import { startAfresh } from "./auth";
import { Entries, Entry, ShownOnce } from "./parts";
import { nameOf, t } from "./strings";

type Role = Schemas["Member"]["role"];

const roleOptions = (["member", "owner"] as const).map((role): Option => [role, t.roles[role]]);

function Member({ member }: { member: Schemas["Member"] }) {
  const session = useSession();
  const [self, owner, name] = [member.user_id === session.user.id, session.role === "owner", nameOf(member)];
  const params = { path: { member_id: member.id } };
  const changeRole = useMutation({
    mutationFn: (role: Role) => unwrap(api.PATCH("/api/v1/workspace/members/{member_id}", { params, body: { role } })),
    onSuccess: () => Promise.all([refresh("members"), refresh("session")]),
  });
  const remove = useMutation({
    mutationFn: () => unwrap(api.DELETE("/api/v1/workspace/members/{member_id}", { params })),
    onSuccess: () => (self ? startAfresh() : refresh("members")),
  });
  const removal = self
    ? { title: t.leaveTitle, body: t.leaveBody, action: t.leave }
    : { title: t.removeTitle(name), body: t.removeBody, action: t.remove };
  return (
    <Entry
      title={
        <>
          {name} {self && <Badge>{t.you}</Badge>}
        </>
      }
      detail={member.email}
    >
      {owner ? (
        <Select
          label={t.roleOf(name)}
          hideLabel
          value={member.role}
          onChange={(event) => changeRole.mutate(event.target.value as Role)}
          options={roleOptions}
        />
      ) : (
        <span className="muted">{t.roles[member.role]}</span>
      )}
      {(owner || self) && (
        <Button variant="ghost" onClick={async () => (await confirm({ ...removal, danger: true })) && remove.mutate()}>
          {removal.action}
        </Button>
      )}
    </Entry>
  );
}

function Invitations() {
  const [asking, setAsking] = useState(false);
  const open = useQuery({
    queryKey: ["members", "invited"],
    queryFn: () => unwrap(api.GET("/api/v1/workspace/invitations")),
  });
  const invite = useMutation({
    mutationFn: (body: Schemas["InvitationRequest"]) => unwrap(api.POST("/api/v1/workspace/invitations", { body })),
    onSuccess: () => (setAsking(false), refresh("members")),
  });
  const withdraw = useMutation({
    mutationFn: (invitation_id: string) =>
      unwrap(api.DELETE("/api/v1/workspace/invitations/{invitation_id}", { params: { path: { invitation_id } } })),
    onSettled: () => refresh("members"),
  });
  const add = (
    <Button icon={UserPlus} onClick={() => setAsking(true)}>
      {t.invite}
    </Button>
  );
  return (
    <Section title={t.invitations} lead={t.invitationsLead} actions={add}>
      <Loaded query={open}>
        {({ items }) => (
          <Entries>
            {items.map(({ id, note, role, expires_at }) => (
              <Entry key={id} title={note || t.link} detail={`${t.roles[role]} · ${t.until(formatDate(expires_at))}`}>
                <Button variant="ghost" onClick={() => withdraw.mutate(id)}>
                  {t.withdraw}
                </Button>
              </Entry>
            ))}
          </Entries>
        )}
      </Loaded>
      {asking && (
        <FormDialog
          title={t.invite}
          action={t.makeLink}
          busy={invite.isPending}
          onSubmit={(form) => invite.mutate({ note: textOf(form, "note"), role: textOf(form, "role") as Role })}
          onClose={() => setAsking(false)}
        >
          <TextField label={t.inviteNote} name="note" maxLength={100} autoComplete="off" />
          <Select label={t.role} name="role" options={roleOptions} />
        </FormDialog>
      )}
      {invite.data && <ShownOnce title={t.link} hint={t.linkHint} secret={invite.data.url} onClose={invite.reset} />}
    </Section>
  );
}

export default function Members() {
  const { role } = useSession();
  const members = useQuery({ queryKey: ["members"], queryFn: () => unwrap(api.GET("/api/v1/workspace/members")) });
  return (
    <>
      <Section title={t.members} lead={t.membersLead}>
        <Loaded query={members}>
          {({ items }) => (
            <Entries>
              {items.map((member) => (
                <Member key={member.id} member={member} />
              ))}
            </Entries>
          )}
        </Loaded>
      </Section>
      {role === "owner" && <Invitations />}
    </>
  );
}
