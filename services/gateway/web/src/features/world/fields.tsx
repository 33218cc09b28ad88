import { X } from "lucide-react";
import { useState, type ComponentProps, type ReactNode } from "react";
import { chapterLabel, useNovel } from "@/api/novels";
import { common } from "@/i18n";
import { Button, Dialog, ErrorNotice, IconButton, SearchField, Select, useDebounced } from "@/ui";
import { useChange, useEntities, type Changes, type EntityName } from "./api";
import { t } from "./strings";

export const textOf = (form: FormData, name: string) => form.get(name)?.toString().trim() ?? "";

const reveal = (element: HTMLElement | null) => element?.scrollIntoView({ block: "nearest" });

interface FormProps {
  title: string;
  onClose: () => void;
  save: (world: Changes, form: FormData) => Promise<unknown>;
  children: ReactNode;
}

/** Stays open, with what was typed, until the change is saved. */
export function FormDialog({ title, onClose, save, children }: FormProps) {
  const change = useChange({ inline: true });
  const actions = (
    <>
      <Button onClick={onClose}>{common.cancel}</Button>
      <Button type="submit" variant="primary" busy={change.isPending}>
        {common.save}
      </Button>
    </>
  );
  const submit = (form: FormData) => change.mutate((world) => save(world, form), { onSuccess: onClose });
  return (
    <Dialog title={title} onClose={onClose} actions={actions} onSubmit={submit}>
      {children}
      {change.error && (
        <div ref={reveal}>
          <ErrorNotice error={change.error} />
        </div>
      )}
    </Dialog>
  );
}

export function ChapterSelect({ none, ...select }: ComponentProps<typeof Select> & { none: string }) {
  const { chapters } = useNovel();
  return (
    <Select {...select}>
      <option value="">{none}</option>
      {chapters
        .filter(({ id, kind }) => kind !== "matter" || id === select.defaultValue)
        .map((chapter) => (
          <option key={chapter.id} value={chapter.id}>
            {chapterLabel(chapter)}
          </option>
        ))}
    </Select>
  );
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
            label={t.search}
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
