import { useMutation } from "@tanstack/react-query";
import { Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { api, unwrap, type Schemas } from "@/api/client";
import { refresh } from "@/api/queries";
import { common } from "@/i18n";
import { roleName } from "@/runs";
import { Button, confirm, FormDialog, IconButton, Loaded, Section, Switch, TextArea, TextField } from "@/ui";
import { useSpecialists } from "./api";
import { t } from "./strings";

type Specialist = Schemas["Specialist"];

const ONE = "/api/v1/specialists/{specialist_id}";
const paramsOf = (id: string) => ({ path: { specialist_id: id } });
const reload = () => refresh("specialists");

function Editor({
  specialist: { id, name, field, brief },
  onClose,
}: {
  specialist: Partial<Specialist>;
  onClose: () => void;
}) {
  const save = useMutation({
    meta: { inline: true },
    mutationFn(form: FormData) {
      const body = Object.fromEntries(form) as Schemas["NewSpecialist"];
      return unwrap(id ? api.PATCH(ONE, { params: paramsOf(id), body }) : api.POST("/api/v1/specialists", { body }));
    },
    onSuccess: () => reload().then(onClose),
  });
  return (
    <FormDialog
      title={name ?? t.addSpecialist}
      onClose={onClose}
      onSubmit={save.mutate}
      busy={save.isPending}
      error={save.error}
    >
      <TextField name="name" label={t.name} defaultValue={name} required maxLength={50} autoComplete="off" />
      <TextField name="field" label={t.field} hint={t.fieldHint} defaultValue={field} required maxLength={200} />
      <TextArea name="brief" label={t.brief} hint={t.briefHint} defaultValue={brief} required maxLength={2000} />
    </FormDialog>
  );
}

function Row({ specialist, onEdit }: { specialist: Specialist; onEdit: () => void }) {
  const { id, builtin, field } = specialist;
  const name = roleName(id, specialist.name);
  const [wanted, setWanted] = useState<boolean | null>(null);
  const toggle = useMutation({
    mutationFn: (enabled: boolean) => unwrap(api.PATCH(ONE, { params: paramsOf(id), body: { enabled } })),
    onSettled(_, error) {
      // Clearing it after a success would flick the switch back until the reloaded list is drawn.
      if (error) setWanted(null);
      return reload();
    },
  });
  const remove = useMutation({
    async mutationFn() {
      if (await confirm({ title: t.deleteAsk(name), body: t.deleteSpecialist, action: common.delete, danger: true }))
        await unwrap(api.DELETE(ONE, { params: paramsOf(id) }));
    },
    onSuccess: reload,
  });
  return (
    <li className="row">
      <div className="grow">
        <h3>{name}</h3>
        <p className="small muted">{(builtin && t.fields[id]) || field}</p>
      </div>
      {!builtin && <IconButton small icon={Pencil} label={common.edit} onClick={onEdit} />}
      {!builtin && <IconButton small icon={Trash2} label={common.delete} onClick={() => remove.mutate()} />}
      <Switch
        hideLabel
        label={t.enable(name)}
        checked={wanted ?? specialist.enabled}
        onChange={({ target }) => {
          setWanted(target.checked);
          toggle.mutate(target.checked);
        }}
      />
    </li>
  );
}

export default function Specialists() {
  const [editing, setEditing] = useState<Partial<Specialist> | null>(null);
  return (
    <Section
      title={t.specialists}
      lead={t.specialistsLead}
      actions={
        <Button icon={Plus} onClick={() => setEditing({})}>
          {t.addSpecialist}
        </Button>
      }
    >
      <Loaded query={useSpecialists()}>
        {(all) => (
          <ul className="card rows">
            {all.map((each) => (
              <Row key={each.id} specialist={each} onEdit={() => setEditing(each)} />
            ))}
          </ul>
        )}
      </Loaded>
      {editing && <Editor specialist={editing} onClose={() => setEditing(null)} />}
    </Section>
  );
}
