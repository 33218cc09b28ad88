import { useMutation } from "@tanstack/react-query";
import { upload, type Schemas } from "@/api/client";
import { useNovel } from "@/api/novels";
import { refresh } from "@/api/queries";
import { Dialog, ErrorNotice, FileDrop, Notice } from "@/ui";
import { t } from "./strings";

export function ImportDialog({ onClose }: { onClose: () => void }) {
  const { id } = useNovel();
  const send = useMutation({
    mutationFn: (file: File) => upload<Schemas["EntityImport"]>(`/api/v1/novels/${id}/entities/import`, file),
    onSuccess: () => refresh("world", id),
    meta: { inline: true },
  });
  const done = send.data;
  return (
    <Dialog title={t.importList} onClose={onClose}>
      <FileDrop
        label={t.dropList}
        hint={t.listHint}
        accept=".csv,.tsv,.txt,.json,.jsonl"
        disabled={send.isPending}
        onFile={send.mutate}
      />
      <ErrorNotice error={send.error} />
      {done && (
        <Notice tone="good">
          {t.imported(done.created, done.facts_added)} {done.already_there > 0 && t.alreadyThere(done.already_there)}{" "}
          {done.repeated.length > 0 && t.repeated(done.repeated.join("; "))}
        </Notice>
      )}
    </Dialog>
  );
}
