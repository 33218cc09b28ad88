import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { api, download, unwrap, upload, type Schemas } from "@/api/client";
import { useNovels } from "@/api/novels";
import { refresh } from "@/api/queries";
import { links } from "@/shell";
import { Button, ErrorNotice, FileDrop, Notice, Progress, Section, Select } from "@/ui";
import { t } from "./strings";

function Export() {
  const novels = useNovels().data ?? [];
  const [novelId, setNovelId] = useState("");
  // Fetched rather than linked to, so that the wait and a refusal both show in the page.
  const exporting = useMutation({
    meta: { inline: true },
    async mutationFn() {
      const query = { novel_id: novelId || undefined };
      const call = api.GET("/api/v1/workspace/export", { params: { query }, parseAs: "blob" });
      const url = URL.createObjectURL(await unwrap(call));
      const name = (await call).response.headers.get("content-disposition")?.split("''")[1] ?? "";
      download(url, decodeURIComponent(name));
      setTimeout(() => URL.revokeObjectURL(url), 60_000);
    },
  });
  return (
    <Section title={t.exportTitle} lead={t.exportLead}>
      {novels.length > 1 && (
        <Select
          label={t.what}
          value={novelId}
          onChange={({ target }) => setNovelId(target.value)}
          none={t.everything}
          options={novels.map(({ id, title }) => [id, title])}
        />
      )}
      <div className="row">
        <Button variant="primary" icon={Download} busy={exporting.isPending} onClick={() => exporting.mutate()}>
          {t.download}
        </Button>
      </div>
      <ErrorNotice error={exporting.error} />
    </Section>
  );
}

function Arrived({ novels, specialists_skipped: skipped }: Schemas["Arrival"]) {
  return (
    <div className="stack tight" role="status">
      {novels.map(({ id, title, outcome }, index) => (
        <Notice key={index} tone={outcome === "unchanged" ? "neutral" : "good"}>
          <Link to={links.chat(id)}>{title}</Link>
          <div className="small">{t[outcome]}</div>
        </Notice>
      ))}
      {!novels.length && <Notice>{t.noNovels}</Notice>}
      {skipped.length > 0 && <Notice>{t.skipped(skipped.join(", "))}</Notice>}
    </div>
  );
}

function Import() {
  const [sent, setSent] = useState(0);
  const importing = useMutation({
    meta: { inline: true },
    mutationFn: (file: File) => upload<Schemas["Arrival"]>("/api/v1/workspace/import", file, { onProgress: setSent }),
    onMutate: () => setSent(0),
    onSuccess: () => refresh(),
  });
  const name = importing.variables?.name ?? "";
  return (
    <Section title={t.importTitle} lead={t.importLead}>
      {!importing.isPending ? (
        <FileDrop label={t.drop} hint={t.dropHint} accept=".zip" onFile={importing.mutate} />
      ) : sent < 1 ? (
        <Progress label={t.sending(name)} done={sent} total={1} />
      ) : (
        <Progress label={t.checking(name)} />
      )}
      <ErrorNotice error={importing.error} />
      {importing.data && <Arrived {...importing.data} />}
    </Section>
  );
}

export default function Portable() {
  return (
    <>
      <Export />
      <Import />
    </>
  );
}
