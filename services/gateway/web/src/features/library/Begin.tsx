import { useMutation } from "@tanstack/react-query";
import { BookOpen, Feather } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import { api, unwrap, upload, type Schemas } from "@/api/client";
import { refresh } from "@/api/queries";
import { common, language } from "@/i18n";
import { links, Slot } from "@/shell";
import { Button, ErrorNotice, FileDrop, Progress, promptText } from "@/ui";
import { NEW } from "../chat/api";
import { t } from "./strings";

type Imported = Schemas["ImportedNovel"];

/** The ways to get a novel into the library. */
export function Begin({ first, onImported }: { first: boolean; onImported: (novel: Imported) => void }) {
  const navigate = useNavigate();
  const [sent, setSent] = useState(0);
  const open = async (address: string, state?: "write") => {
    await refresh("novels");
    await navigate(address, { state });
  };
  const importing = useMutation({
    meta: { inline: true },
    mutationFn: (file: File) => upload<Imported>("/api/v1/novels", file, { onProgress: setSent }),
    onMutate: () => setSent(0),
    onSuccess: (novel) => refresh("novels").then(() => onImported(novel)),
  });
  const sample = useMutation({
    mutationFn: () => unwrap(api.POST("/api/v1/novels/sample", { body: { language } })),
    onSuccess: ({ id }) => open(links.chat(id, NEW)),
  });
  const blank = useMutation({
    async mutationFn() {
      const title = await promptText({ title: t.empty, label: t.title, action: common.create });
      if (!title) return;
      const { id, chapters } = await unwrap(api.POST("/api/v1/novels", { body: { title, language } }));
      await open(links.scene(id, { sceneId: chapters[0]?.scenes[0]?.id ?? "" }), "write");
    },
  });
  const name = importing.variables?.name ?? "";
  return (
    <div className="stack library-begin">
      {importing.isPending ? (
        <div className="card library-importing">
          {sent < 1 ? <Progress label={t.sending(name)} done={sent} total={1} /> : <Progress label={t.reading(name)} />}
        </div>
      ) : (
        <FileDrop
          label={t.drop}
          hint={t.dropHint}
          accept=".docx,.odt,.epub,.md,.markdown,.txt"
          onFile={importing.mutate}
        />
      )}
      <ErrorNotice error={importing.error} />
      <div className="row wrap">
        <Button
          variant={first ? "primary" : "secondary"}
          icon={BookOpen}
          busy={sample.isPending}
          onClick={() => sample.mutate()}
        >
          {t.sample}
        </Button>
        <Button icon={Feather} onClick={() => blank.mutate()}>
          {t.empty}
        </Button>
        <Slot name="library.actions" />
      </div>
      <p className="small muted">{t.sampleHint}</p>
    </div>
  );
}
