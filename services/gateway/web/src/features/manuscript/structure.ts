import { useMutation } from "@tanstack/react-query";
import { useMemo } from "react";
import { useNavigate, useParams } from "react-router";
import { api, unwrap, type Schemas } from "@/api/client";
import { chapterOfScene, chapterTitle, novelQuery, useNovel, type Chapter, type Novel } from "@/api/novels";
import { queryClient } from "@/api/queries";
import { common } from "@/i18n";
import { links } from "@/shell";
import { confirm } from "@/ui";
import { saveAll, type Saver } from "./autosave";
import { noteFlagged, refreshAll } from "./cache";
import { t } from "./strings";

const N = "/api/v1/novels/{novel_id}";

type Split = Schemas["SuggestedSplit"];
type Change = () => Promise<{ data?: Schemas["Rearranged"]; error?: unknown; response: Response }>;

/** The first scene of the chapter that stands where the deleted scene's did. */
function nearest(before: Novel | undefined, after: Novel, sceneId: string) {
  const index = before?.chapters.findIndex((chapter) => chapter === chapterOfScene(before, sceneId)) ?? 0;
  return (after.chapters[index] ?? after.chapters.at(-1))?.scenes[0]?.id;
}

/** Every change of structure. Each saves what was typed first, and then opens the scene that it made. */
export function useStructure() {
  const novel_id = useNovel().id;
  const { sceneId = "" } = useParams();
  const navigate = useNavigate();
  const { mutate } = useMutation({
    mutationKey: ["structure"],
    scope: { id: "structure" },
    async mutationFn({ change, rescued }: { change: Change; rescued?: Saver }) {
      if (!rescued) await saveAll(novel_id);
      const { scene_id, flagged_fact_ids, ...novel } = await unwrap(change());
      rescued?.discard();
      const before = queryClient.getQueryData(novelQuery(novel_id).queryKey);
      queryClient.setQueryData(novelQuery(novel_id).queryKey, novel);
      noteFlagged(flagged_fact_ids);
      const to = scene_id ?? (chapterOfScene(novel, sceneId) ? null : nearest(before, novel, sceneId));
      if (to)
        await navigate(links.scene(novel_id, { sceneId: to }), { replace: !scene_id, state: scene_id && "write" });
    },
    // A refusal, too, is a sign that the page is out of date.
    onSettled: () => refreshAll(novel_id),
  });

  return useMemo(() => {
    const run = (change: Change) => mutate({ change });
    const params = { path: { novel_id } };
    const chapter = (chapter_id: string) => ({ params: { path: { novel_id, chapter_id } } });
    const scene = (scene_id: string) => ({ params: { path: { novel_id, scene_id } } });
    const sure = (name: string, body: string) =>
      confirm({ title: t.deleteAsk(name), body, action: common.delete, danger: true });
    return {
      addChapter: (position?: number) => run(() => api.POST(`${N}/chapters`, { params, body: { position } })),
      changeChapter: (id: string, body: Schemas["ChapterChange"]) =>
        run(() => api.PATCH(`${N}/chapters/{chapter_id}`, { ...chapter(id), body })),
      splitChapter: (id: string, scene_id: string) =>
        run(() => api.POST(`${N}/chapters/{chapter_id}/split`, { ...chapter(id), body: { scene_id } })),
      mergeChapter: (id: string) => run(() => api.POST(`${N}/chapters/{chapter_id}/merge`, chapter(id))),
      async deleteChapter(which: Chapter) {
        if (await sure(chapterTitle(which), t.deleteChapter))
          run(() => api.DELETE(`${N}/chapters/{chapter_id}`, chapter(which.id)));
      },
      setPart: (body: Schemas["PartChange"]) => run(() => api.PUT(`${N}/parts`, { params, body })),
      addScene: (body: Schemas["NewScene"]) => run(() => api.POST(`${N}/scenes`, { params, body })),
      changeScene: (id: string, body: Schemas["SceneChange"]) =>
        run(() => api.PATCH(`${N}/scenes/{scene_id}`, { ...scene(id), body })),
      splitScene: (saver: Saver, offset: number, new_chapter: boolean) =>
        run(() => {
          const body = { base_version_id: saver.base, offset, new_chapter };
          return api.POST(`${N}/scenes/{scene_id}/split`, { ...scene(saver.sceneId), body });
        }),
      /** From the last place to the first, so that each offset still holds when its turn comes. */
      splitAt: (chapterId: string, first: Split, rest: Split[]) =>
        run(async () => {
          const versions = new Map<string, string | undefined>();
          const cut = ({ scene_id, version_id, offset }: Split) => {
            const body = { base_version_id: versions.get(scene_id) ?? version_id, offset, new_chapter: true };
            return offset
              ? api.POST(`${N}/scenes/{scene_id}/split`, { ...scene(scene_id), body })
              : api.POST(`${N}/chapters/{chapter_id}/split`, { ...chapter(chapterId), body: { scene_id } });
          };
          for (const split of rest.toReversed()) {
            const scenes = (await unwrap(cut(split))).chapters.flatMap((each) => each.scenes);
            versions.set(split.scene_id, scenes.find(({ id }) => id === split.scene_id)?.version_id);
          }
          return cut(first);
        }),
      mergeScene: (id: string) => run(() => api.POST(`${N}/scenes/{scene_id}/merge`, scene(id))),
      async deleteScene(id: string, name: string) {
        if (await sure(name, t.deleteScene)) run(() => api.DELETE(`${N}/scenes/{scene_id}`, scene(id)));
      },
      putBack: (cut_id: string) =>
        run(() => api.POST(`${N}/cuts/{cut_id}/restore`, { params: { path: { novel_id, cut_id } } })),
      rescue: (rescued: Saver, chapter_id: string) =>
        mutate({
          rescued,
          change: () => api.POST(`${N}/scenes`, { params, body: { chapter_id, paragraphs: rescued.read() } }),
        }),
    };
  }, [mutate, novel_id]);
}

export type Structure = ReturnType<typeof useStructure>;

/** One step through the book: past a chapter's edge the scene enters the next chapter. Null at the book's ends. */
export function sceneStep(novel: Novel, sceneId: string, step: 1 | -1): Schemas["SceneChange"] | null {
  const chapter = chapterOfScene(novel, sceneId);
  if (!chapter) return null;
  const position = chapter.scenes.findIndex(({ id }) => id === sceneId) + step;
  if (chapter.scenes[position]) return { position };
  const next = novel.chapters[novel.chapters.indexOf(chapter) + step];
  return next ? { chapter_id: next.id, position: step > 0 ? 0 : next.scenes.length } : null;
}
