import { ArrowDown, ArrowUp, Ellipsis, Merge, PencilLine, Plus, Scissors, Trash2 } from "lucide-react";
import { useState } from "react";
import { chapterOptions, KINDS, listedTitle, sceneLabel, sceneTitle, useNovel, type Chapter } from "@/api/novels";
import { common } from "@/i18n";
import { FormDialog, Menu, MenuItem, promptText, Select, TextField, type Option } from "@/ui";
import { SplitsDialog } from "./SplitsDialog";
import { t } from "./strings";
import { sceneStep, type Structure } from "./structure";

interface Props {
  chapter: Chapter;
  structure: Structure;
}

function ChapterDialog({ chapter, structure, onClose }: Props & { onClose: () => void }) {
  const { chapters } = useNovel();
  const index = chapters.indexOf(chapter);
  function onSubmit(form: FormData) {
    const [part, position] = [`${form.get("part")}`, Number(form.get("position"))];
    structure.changeChapter(chapter.id, {
      title: `${form.get("title")}`,
      kind: form.get("kind") as Chapter["kind"],
      part: part === (chapter.part ?? "") ? undefined : part,
      position: position === index ? undefined : position,
    });
    onClose();
  }
  return (
    <FormDialog title={t.chapterDetails} {...{ onClose, onSubmit }}>
      <TextField name="title" label={t.title} defaultValue={chapter.title} maxLength={500} autoComplete="off" />
      <Select
        name="kind"
        label={t.kind}
        hint={t.kindHint}
        defaultValue={chapter.kind}
        options={Object.entries(KINDS)}
      />
      <TextField
        name="part"
        label={t.part}
        hint={t.partHint}
        defaultValue={chapter.part ?? ""}
        maxLength={500}
        list="ms-parts"
      />
      <datalist id="ms-parts">
        {[...new Set(chapters.map(({ part }) => part))].map((part) => part && <option key={part} value={part} />)}
      </datalist>
      <Select
        name="position"
        label={t.after}
        defaultValue={index}
        options={[
          [0, t.atStart],
          ...chapters.toSpliced(index, 1).map((other, at): Option => [at + 1, listedTitle(other)]),
        ]}
      />
    </FormDialog>
  );
}

export function ChapterMenu({ chapter, structure }: Props) {
  const { chapters } = useNovel();
  const [editing, setEditing] = useState(false);
  const [splitting, setSplitting] = useState(false);
  const index = chapters.indexOf(chapter);
  const move = (step: number) => () => structure.changeChapter(chapter.id, { position: index + step });

  async function renamePart() {
    const part = await promptText({ title: t.renamePart, label: t.part, value: chapter.part ?? "", maxLength: 500 });
    const first = chapters.findLastIndex((other, at) => at < index && other.part !== chapter.part) + 1;
    const end = chapters.findIndex((other, at) => at > index && other.part !== chapter.part);
    const chapter_ids = chapters.slice(first, end < 0 ? undefined : end).map(({ id }) => id);
    if (part) structure.setPart({ part, chapter_ids });
  }

  return (
    <>
      <Menu label={t.chapterMenu}>
        <MenuItem icon={PencilLine} onSelect={() => setEditing(true)}>
          {t.chapterDetails}
        </MenuItem>
        {chapter.part && (
          <MenuItem icon={PencilLine} onSelect={renamePart}>
            {t.renamePart}
          </MenuItem>
        )}
        <MenuItem icon={Plus} onSelect={() => structure.addChapter(index + 1)}>
          {t.addChapterAfter}
        </MenuItem>
        <MenuItem icon={ArrowUp} disabled={!index} onSelect={move(-1)}>
          {t.moveUp}
        </MenuItem>
        <MenuItem icon={ArrowDown} disabled={index === chapters.length - 1} onSelect={move(1)}>
          {t.moveDown}
        </MenuItem>
        <MenuItem icon={Scissors} onSelect={() => setSplitting(true)}>
          {t.suggestSplits}
        </MenuItem>
        <MenuItem icon={Merge} disabled={!index} onSelect={() => structure.mergeChapter(chapter.id)}>
          {t.mergeChapter}
        </MenuItem>
        <MenuItem icon={Trash2} danger onSelect={() => structure.deleteChapter(chapter)}>
          {common.delete}
        </MenuItem>
      </Menu>
      {splitting && <SplitsDialog chapterId={chapter.id} structure={structure} onClose={() => setSplitting(false)} />}
      {editing && <ChapterDialog {...{ chapter, structure }} onClose={() => setEditing(false)} />}
    </>
  );
}

export function SceneMenu({ chapter, sceneId, structure }: Props & { sceneId: string }) {
  const novel = useNovel();
  const [editing, setEditing] = useState(false);
  const index = chapter.scenes.findIndex(({ id }) => id === sceneId);
  const name = sceneTitle(chapter, sceneId);
  const [up, down] = [sceneStep(novel, sceneId, -1), sceneStep(novel, sceneId, 1)];

  function onSubmit(form: FormData) {
    structure.changeScene(sceneId, { title: `${form.get("title")}`, chapter_id: `${form.get("chapter")}` });
    setEditing(false);
  }

  return (
    <>
      <Menu small label={t.sceneMenu(name)} icon={Ellipsis} trigger={sceneLabel(index + 1)}>
        <MenuItem icon={PencilLine} onSelect={() => setEditing(true)}>
          {t.sceneDetails}
        </MenuItem>
        <MenuItem icon={Plus} onSelect={() => structure.addScene({ chapter_id: chapter.id, position: index + 1 })}>
          {t.addSceneAfter}
        </MenuItem>
        <MenuItem icon={ArrowUp} disabled={!up} onSelect={() => up && structure.changeScene(sceneId, up)}>
          {t.moveUp}
        </MenuItem>
        <MenuItem icon={ArrowDown} disabled={!down} onSelect={() => down && structure.changeScene(sceneId, down)}>
          {t.moveDown}
        </MenuItem>
        <MenuItem icon={Scissors} disabled={!index} onSelect={() => structure.splitChapter(chapter.id, sceneId)}>
          {t.startChapter}
        </MenuItem>
        <MenuItem icon={Merge} disabled={!index} onSelect={() => structure.mergeScene(sceneId)}>
          {t.mergeScene}
        </MenuItem>
        <MenuItem icon={Trash2} danger onSelect={() => structure.deleteScene(sceneId, name)}>
          {common.delete}
        </MenuItem>
      </Menu>
      {editing && (
        <FormDialog title={t.sceneDetails} onClose={() => setEditing(false)} onSubmit={onSubmit}>
          <TextField
            name="title"
            label={t.title}
            defaultValue={chapter.scenes[index]?.title}
            maxLength={500}
            autoComplete="off"
          />
          <Select name="chapter" label={t.chapter} defaultValue={chapter.id} options={chapterOptions(novel)} />
        </FormDialog>
      )}
    </>
  );
}
