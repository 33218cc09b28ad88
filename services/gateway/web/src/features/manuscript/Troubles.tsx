import { useMutation } from "@tanstack/react-query";
import { chapterOfScene, chapterTitle, sceneLabel, sceneTitle, useNovel, type Chapter } from "@/api/novels";
import { errorText } from "@/api/problems";
import { common } from "@/i18n";
import { Button, confirm, Notice } from "@/ui";
import { unsaved, type Saver } from "./autosave";
import { plainText } from "./prose";
import { t } from "./strings";
import { type Structure } from "./structure";

interface Props {
  structure: Structure;
  chapter?: Chapter;
}

function Trouble({ saver, structure, chapter }: Props & { saver: Saver }) {
  const novel = useNovel();
  const settle = useMutation({ mutationFn: (step: () => Promise<unknown>) => step() });
  const choice = (label: string, step: () => Promise<unknown>) => (
    <Button small disabled={settle.isPending} onClick={() => settle.mutate(step)}>
      {label}
    </Button>
  );

  if (saver.state === "failed")
    return (
      <Notice tone="warn" action={choice(common.retry, () => saver.flush())}>
        {t.failed} {errorText(saver.error)}
      </Notice>
    );

  if (saver.state === "conflict") {
    const home = chapterOfScene(novel, saver.sceneId);
    const action = (
      <div className="row wrap">
        {choice(t.keepMine, () => saver.keepMine())}
        {choice(t.takeTheirs, () => saver.takeTheirs())}
      </div>
    );
    return (
      <Notice tone="warn" action={action}>
        {t.conflict(home ? `${chapterTitle(home)}, ${sceneTitle(home, saver.sceneId)}` : sceneLabel(1))}
      </Notice>
    );
  }

  const target = chapter ?? novel.chapters.findLast(({ kind }) => kind !== "matter") ?? novel.chapters[0];
  const action = (
    <div className="row wrap">
      {choice(t.saveAsNew, async () => target && structure.rescue(saver, target.id))}
      {choice(t.discard, async () => {
        if (await confirm({ title: t.discardAsk, action: t.discard, danger: true })) saver.discard();
      })}
    </div>
  );
  return (
    <Notice tone="warn" action={action}>
      {t.gone} <i className="serif">{plainText(saver.read()).slice(0, 80)}…</i>
    </Notice>
  );
}

/** Text that could not be saved, in any scene of the novel, with the ways to keep it. */
export function Troubles(props: Props) {
  const novelId = useNovel().id;
  const savers = unsaved.useValue().filter((saver) => saver.novelId === novelId && saver.state !== "saving");
  if (!savers.length) return null;
  return (
    <div className="ms-troubles stack tight">
      {savers.map((saver) => (
        <Trouble key={saver.sceneId} saver={saver} {...props} />
      ))}
    </div>
  );
}
