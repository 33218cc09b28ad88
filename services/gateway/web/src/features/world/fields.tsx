import { X } from "lucide-react";
import { useState, type ReactNode } from "react";
import { chapterOptions, useNovel } from "@/api/novels";
import { common } from "@/i18n";
import { Button, FormDialog, IconButton, SearchField, Select, useDebounced, type SelectProps } from "@/ui";
import { useChange, useEntities, type Changes, type EntityName } from "./api";
import { t } from "./strings";

interface FormProps {
  title: string;
  onClose: () => void;
  save: (world: Changes, form: FormData) => Promise<unknown>;
  children: ReactNode;
}

/** Stays open, with what was typed, until the change is saved. */
export function ChangeDialog({ save, ...dialog }: FormProps) {
  const change = useChange({ inline: true });
  const submit = (form: FormData) => change.mutate((world) => save(world, form), { onSuccess: dialog.onClose });
  return <FormDialog {...dialog} onSubmit={submit} busy={change.isPending} error={change.error} />;
}

export function ChapterSelect(select: SelectProps) {
  const chapters = useNovel().chapters.filter(({ id, kind }) => kind !== "matter" || id === select.defaultValue);
  return <Select {...select} options={chapterOptions({ chapters })} />;
}

interface PickerProps {
  label: string;
  value: EntityName | null;
  except?: string;
  onChange: (entity: EntityName | null) => void;
}

export function EntityPicker({ label, value, except, onChange }: PickerProps) {
  const [typed, setTyped] = useState("");
  const q = useDebounced(typed.trim(), 150);
  const found = useEntities({ q, limit: 6 }, q !== "").data?.pages[0]?.items ?? [];
  return (
    <div className="field" role="group" aria-label={label}>
      <label aria-hidden>{label}</label>
      {value ? (
        <div className="row">
          <span className="serif">{value.name}</span>
          <IconButton small icon={X} label={t.remove} onClick={() => onChange(null)} />
        </div>
      ) : (
        <>
          <SearchField
            label={common.search}
            value={typed}
            maxLength={200}
            onChange={({ target }) => setTyped(target.value)}
          />
          <div className="row wrap tight">
            {found
              .filter(({ id }) => q && id !== except)
              .map((entity) => (
                <Button key={entity.id} small onClick={() => onChange(entity)}>
                  {entity.name}
                </Button>
              ))}
          </div>
        </>
      )}
    </div>
  );
}
