import { useMutation } from "@tanstack/react-query";
import { Download, Trash2 } from "lucide-react";
import { useEffect, useState, type ChangeEvent } from "react";
import { useBlocker } from "react-router";
import { api, unwrap } from "@/api/client";
import { novelQuery, useNovel } from "@/api/novels";
import { queryClient, refresh } from "@/api/queries";
import { common, formatNumber, language } from "@/i18n";
import { Slot } from "@/shell";
import { Button, confirm, Page, Section, Select, TextArea, TextField, toast } from "@/ui";
import { exports, useDeleteNovel } from "./actions";
import { t } from "./strings";

type Edits = Partial<Record<"title" | "synopsis" | "style_notes" | "language", string>>;

const NOTES_LENGTH = 20_000;
const languageNames = new Intl.DisplayNames(language, { type: "language" });

function useLeaveWarning(unsaved: boolean) {
  const blocker = useBlocker(({ nextLocation }) => unsaved && nextLocation.state !== "deleted");
  useEffect(() => {
    if (blocker.state !== "blocked") return;
    void confirm({ title: t.unsaved, action: t.leave }).then((leave) => (leave ? blocker.proceed() : blocker.reset()));
  }, [blocker]);
  useEffect(() => {
    if (!unsaved) return;
    const warn = (event: Event) => event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, [unsaved]);
}

export default function DetailsPage() {
  const novel = useNovel();
  const remove = useDeleteNovel(novel);
  // Only what was edited here is sent, so that another tab's changes to the other fields survive.
  const [edits, setEdits] = useState<Edits>({});
  const unsaved = Object.entries(edits).some(([name, value]) => value !== novel[name as keyof Edits]);
  useLeaveWarning(unsaved);
  const save = useMutation({
    mutationFn: (body: Edits) =>
      unwrap(api.PATCH("/api/v1/novels/{novel_id}", { params: { path: { novel_id: novel.id } }, body })),
    onSuccess(saved, sent) {
      queryClient.setQueryData(novelQuery(novel.id).queryKey, saved);
      setEdits((now) => (now === sent ? {} : now));
      toast(common.saved);
      void refresh("novels");
    },
  });
  const bind = (name: keyof Edits) => ({
    value: edits[name] ?? novel[name],
    onChange: ({ target }: ChangeEvent<{ value: string }>) => setEdits({ ...edits, [name]: target.value }),
  });
  const counts = [
    t.chapters(novel.chapter_count),
    t.words(novel.words),
    t.characters(novel.characters),
    `${formatNumber(novel.cartelle)} cartelle`,
  ];
  return (
    <Page title={t.details} lead={counts.join(" · ")}>
      <form
        className="card stack"
        onSubmit={(event) => {
          event.preventDefault();
          save.mutate(edits);
        }}
      >
        <TextField label={t.title} className="prose" required maxLength={500} {...bind("title")} />
        <TextArea
          label={t.synopsis}
          hint={t.synopsisHint}
          className="prose"
          maxLength={NOTES_LENGTH}
          {...bind("synopsis")}
        />
        <TextArea
          label={t.styleNotes}
          hint={t.styleHint}
          className="prose"
          maxLength={NOTES_LENGTH}
          {...bind("style_notes")}
        />
        <Select
          label={t.language}
          {...bind("language")}
          options={[...new Set(["it", "en", "fr", "de", "es", "pt", novel.language])].map((code) => [
            code,
            languageNames.of(code) ?? code,
          ])}
        />
        <div className="row between">
          <p className="small muted">{t.detailsLead}</p>
          <Button type="submit" variant="primary" disabled={!unsaved} busy={save.isPending}>
            {common.save}
          </Button>
        </div>
      </form>
      <Section title={common.export} lead={t.exportLead}>
        <div className="row wrap">
          {exports(novel.id).map(({ label, start }) => (
            <Button key={label} icon={Download} onClick={start}>
              {label}
            </Button>
          ))}
        </div>
      </Section>
      <Slot name="novel.details" novelId={novel.id} />
      <hr />
      <Section
        title={t.deleteNovel}
        lead={t.deleteWarning}
        actions={
          <Button icon={Trash2} onClick={() => remove.mutate()}>
            {common.delete}
          </Button>
        }
      />
    </Page>
  );
}
