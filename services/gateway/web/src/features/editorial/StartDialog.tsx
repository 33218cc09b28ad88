import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useNavigate } from "react-router";
import { api, unwrap } from "@/api/client";
import { chapterOptions, useNovel } from "@/api/novels";
import { refresh } from "@/api/queries";
import { FormDialog, Select, TextArea, TextField, type Option } from "@/ui";
import { EDITORIAL, sceneOptions, to, type Operation } from "./api";
import { t } from "./strings";
import "./editorial.css";

export interface Starting {
  operation?: Operation;
  chapterId?: string;
  sceneId?: string;
  versionId?: string;
  selection?: { text: string; start: number; end: number } | null;
  brief?: string;
}

const SELECTION = "selection";

export function StartDialog({ onClose, ...given }: Starting & { onClose: () => void }) {
  const novel = useNovel();
  const navigate = useNavigate();
  const numbered = novel.chapters.filter(({ number }) => number);
  const [operation, setOperation] = useState(given.operation ?? "proofread");
  const drafting = operation === "draft";
  const [chosenChapter, setChapter] = useState(given.chapterId);
  const chapterId = chosenChapter ?? (numbered.at(drafting ? -1 : 0) ?? novel.chapters[0])?.id ?? "";
  // A scene's id, the selection, or "" for the whole chapter.
  const [target, setTarget] = useState(given.selection ? SELECTION : (given.sceneId ?? ""));
  const [instruction, setInstruction] = useState(given.brief ?? "");
  const [title, setTitle] = useState("");
  const [words, setWords] = useState("1500");

  const selection = !drafting && target === SELECTION ? given.selection : null;
  const where = selection
    ? {
        scene_id: given.sceneId,
        version_id: given.versionId,
        selection: { start: selection.start, end: selection.end },
      }
    : { chapter_id: chapterId, scene_id: (!drafting && target) || null };
  const length = drafting ? Math.min(10_000, Math.max(100, Math.round(Number(words)))) : 1500;
  const work = { operation, ...where, words: length, instruction: "", title: "", specialists: [] };
  const params = { path: { novel_id: novel.id } };
  const estimate = useQuery({
    queryKey: ["editorial-estimate", novel.id, novel.revision, drafting, where, length],
    queryFn: () => unwrap(api.POST(`${EDITORIAL}/estimate`, { params, body: work })),
    placeholderData: keepPreviousData,
  });
  const start = useMutation({
    mutationFn: () =>
      unwrap(api.POST(`${EDITORIAL}/runs`, { params, body: { ...work, instruction, title: drafting ? title : "" } })),
    meta: { inline: true },
    onSuccess({ run_id }) {
      void refresh("editorial", novel.id, "runs");
      onClose();
      void navigate(to.run(novel.id, run_id));
    },
  });
  const targets: Option[] = [["", t.wholeChapter], ...sceneOptions(novel, chapterId)];
  if (given.selection && chapterId === given.chapterId) targets.unshift([SELECTION, t.theSelection]);
  const size = estimate.data;
  const cost = (
    <span className="grow small muted">
      {size && [t.words(size.words), size.price !== null && t.credits(size.price)].filter(Boolean).join(" · ")}
    </span>
  );
  return (
    <FormDialog
      title={t.title}
      action={t.start}
      actions={cost}
      onClose={onClose}
      onSubmit={() => start.mutate()}
      busy={start.isPending}
      error={start.error ?? estimate.error}
    >
      <div className="ed-operations" role="radiogroup" aria-label={t.what}>
        {Object.entries(t.operations).map(([key, [name, hint]]) => (
          <label key={key}>
            <input
              type="radio"
              name="operation"
              className="sr-only"
              checked={operation === key}
              onChange={() => setOperation(key as Operation)}
            />
            {name}
            <small>{hint}</small>
          </label>
        ))}
      </div>
      <div className="ed-fields">
        <Select
          options={chapterOptions(novel)}
          label={drafting ? t.after : t.chapter}
          value={chapterId}
          onChange={(event) => {
            setChapter(event.target.value);
            setTarget("");
          }}
        />
        {drafting ? (
          <>
            <TextField
              label={t.chapterTitle}
              value={title}
              maxLength={500}
              onChange={(e) => setTitle(e.target.value)}
            />
            <TextField
              label={t.length}
              type="number"
              required
              min={100}
              max={10_000}
              value={words}
              onChange={(e) => setWords(e.target.value)}
            />
          </>
        ) : (
          <Select
            label={t.workOn}
            value={target}
            onChange={(event) => setTarget(event.target.value)}
            options={targets}
          />
        )}
      </div>
      {selection && <blockquote className="ed-quote ed-clamp serif">{selection.text.slice(0, 400)}</blockquote>}
      <TextArea
        label={drafting ? t.brief : t.wishes}
        placeholder={drafting ? t.briefExample : t.wishesExample}
        required={drafting}
        rows={drafting ? 5 : 2}
        value={instruction}
        onChange={(event) => setInstruction(event.target.value)}
      />
    </FormDialog>
  );
}
