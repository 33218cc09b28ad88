import { Archive, Download, FileDiff, Plus } from "lucide-react";
import { useState } from "react";
import { download } from "@/api/client";
import { useNovel } from "@/api/novels";
import { common } from "@/i18n";
import { FormDialog, Menu, MenuItem, Select, TextField, toastError } from "@/ui";
import { saveAll } from "./autosave";
import { CutsDialog } from "./CutsDialog";
import { DraftDialog } from "./DraftDialog";
import { t } from "./strings";
import type { Structure } from "./structure";

function ExportDialog({ onClose }: { onClose: () => void }) {
  const { id } = useNovel();
  async function start(form: FormData) {
    await saveAll(id);
    const query = new URLSearchParams({ format: `${form.get("format")}`, separator: `${form.get("separator")}` });
    download(`/api/v1/novels/${id}/export?${query}`);
    onClose();
  }
  return (
    <FormDialog
      title={common.export}
      action={common.export}
      onClose={onClose}
      onSubmit={(form) => start(form).catch(toastError)}
    >
      <Select name="format" label={t.format} options={Object.entries(t.formats)} />
      <TextField name="separator" label={t.separator} defaultValue="* * *" maxLength={40} required />
    </FormDialog>
  );
}

export function NovelMenu({ structure }: { structure: Structure }) {
  const [dialog, setDialog] = useState<"draft" | "export" | "cuts">();
  const onClose = () => setDialog(undefined);
  return (
    <>
      <Menu label={t.novelMenu}>
        <MenuItem icon={Plus} onSelect={() => structure.addChapter()}>
          {t.addChapter}
        </MenuItem>
        <MenuItem icon={FileDiff} onSelect={() => setDialog("draft")}>
          {t.newDraft}
        </MenuItem>
        <MenuItem icon={Download} onSelect={() => setDialog("export")}>
          {t.exportLabel}
        </MenuItem>
        <MenuItem icon={Archive} onSelect={() => setDialog("cuts")}>
          {t.cuts}
        </MenuItem>
      </Menu>
      {dialog === "draft" && <DraftDialog onClose={onClose} />}
      {dialog === "export" && <ExportDialog onClose={onClose} />}
      {dialog === "cuts" && <CutsDialog structure={structure} onClose={onClose} />}
    </>
  );
}
