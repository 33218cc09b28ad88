import { useMutation } from "@tanstack/react-query";
import { useNavigate, useParams } from "react-router";
import { upload, type Schemas } from "@/api/client";
import { useNovel } from "@/api/novels";
import { hasCode } from "@/api/problems";
import { common, formatNumber } from "@/i18n";
import { links } from "@/shell";
import { Badge, Button, Dialog, ErrorNotice, FileDrop, Notice, Progress, toast, type Tone } from "@/ui";
import { t as library } from "../library/strings";
import { saveAll } from "./autosave";
import { noteFlagged, refreshAll } from "./cache";
import { Differences } from "./reading";
import { t } from "./strings";

type Changes = Schemas["DraftChanges"];

const TONES = { added: "good", changed: "info", moved: "neutral", removed: "bad", renamed: "neutral" } satisfies Record<
  string,
  Tone
>;

const length = (before: number, after: number) =>
  (before === after ? "" : `${formatNumber(before)} → `) + t.words(after);

function SceneChange({ scene }: { scene: Changes["scenes"][number] }) {
  const { change, words_before, words_after, differences, more_differences } = scene;
  return (
    <li className="stack tight">
      <div className="row wrap">
        <Badge tone={TONES[change]}>{t.changes[change]}</Badge>
        {scene.edited_here && <Badge tone="warn">{t.editedHere}</Badge>}
        <span className="grow truncate">{[scene.chapter_title, scene.title].filter(Boolean).join(" · ")}</span>
        <span className="small muted numeric">
          {change === "changed" ? length(words_before, words_after) : t.words(words_before || words_after)}
        </span>
      </div>
      {differences.length ? <Differences of={differences} /> : <p className="serif muted truncate">{scene.opening}</p>}
      {more_differences && <p className="small muted">{t.moreChanges}</p>}
      {change === "changed" && !more_differences && !differences.length && (
        <p className="small muted">{t.stylesOnly}</p>
      )}
    </li>
  );
}

function Preview({ changes: { scenes, chapters, unchanged, report, ...counts } }: { changes: Changes }) {
  const edited = scenes.filter((scene) => scene.edited_here).length;
  if (!scenes.length && !chapters.length) return <Notice tone="good">{t.draftSame}</Notice>;
  return (
    <>
      <p>
        {length(counts.words_before, counts.words_after)}. <span className="muted">{t.draftKeeps}</span>
      </p>
      {edited > 0 && <Notice tone="warn">{t.editedWarning(edited)}</Notice>}
      {report.map(({ code, detail, count }, index) => (
        <p key={index} className="small muted">
          {library.notices[code] ?? detail} {count > 1 && <Badge>{formatNumber(count)}</Badge>}
        </p>
      ))}
      {chapters.length > 0 && (
        <details open={chapters.length < 8}>
          <summary className="eyebrow">
            {t.draftChapters} ({formatNumber(chapters.length)})
          </summary>
          <ul className="ms-list plain-list">
            {chapters.map(({ change, title, old_title }, index) => (
              <li key={index} className="row">
                <Badge tone={TONES[change]}>{t.changes[change]}</Badge>
                <span className="truncate">{[old_title, title].filter(Boolean).join(" → ") || common.untitled}</span>
              </li>
            ))}
          </ul>
        </details>
      )}
      <section>
        <h3 className="eyebrow">
          {t.draftScenes} ({t.unchanged(unchanged)})
        </h3>
        <ul className="ms-list plain-list">
          {scenes
            .toSorted((a, b) => Number(b.edited_here) - Number(a.edited_here))
            .map((scene, index) => (
              <SceneChange key={index} scene={scene} />
            ))}
        </ul>
      </section>
    </>
  );
}

export function DraftDialog({ onClose }: { onClose: () => void }) {
  const { id } = useNovel();
  const { sceneId } = useParams();
  const navigate = useNavigate();
  const url = `/api/v1/novels/${id}/draft`;
  const preview = useMutation({
    meta: { inline: true },
    async mutationFn(chosen: File) {
      await saveAll(id);
      // A copy, so that what is applied is what was shown even if the file is saved again meanwhile.
      const file = new File([await chosen.arrayBuffer()], chosen.name);
      return { file, changes: await upload<Changes>(`${url}/preview`, file) };
    },
  });
  const apply = useMutation({
    meta: { inline: true },
    mutationKey: ["structure"],
    async mutationFn({ file, changes }: { file: File; changes: Changes }) {
      const applied = await upload<Schemas["AppliedDraft"]>(`${url}?revision=${changes.revision}`, file);
      await refreshAll(id);
      toast(t.applied);
      noteFlagged(applied.flagged_fact_ids);
      onClose();
      if (applied.scenes.some(({ change, scene_id }) => change === "removed" && scene_id === sceneId))
        await navigate(links.novel(id, "manuscript"), { replace: true });
    },
  });
  const shown = preview.data;
  function compare(file: File) {
    apply.reset();
    preview.mutate(file);
  }
  const outdated = hasCode(apply.error, "novel_changed");
  const actions = shown && (
    <>
      <div className="grow">
        <ErrorNotice error={apply.error} />
      </div>
      <Button onClick={onClose}>{common.cancel}</Button>
      <Button
        variant="primary"
        busy={apply.isPending}
        onClick={() => (outdated ? compare(shown.file) : apply.mutate(shown))}
      >
        {outdated ? t.compareAgain : t.apply}
      </Button>
    </>
  );
  return (
    <Dialog wide={!!shown} title={t.newDraft} actions={actions} onClose={onClose}>
      {shown && <Preview changes={shown.changes} />}
      {preview.isPending && <Progress label={t.comparing} />}
      {!shown && !preview.isPending && (
        <FileDrop
          label={t.draftDrop}
          hint={t.draftHint}
          accept=".docx,.odt,.epub,.md,.markdown,.txt"
          onFile={compare}
        />
      )}
      <ErrorNotice error={preview.error} />
    </Dialog>
  );
}
