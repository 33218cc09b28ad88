import { queryOptions } from "@tanstack/react-query";
import { api, unwrap, type Schemas } from "@/api/client";
import { novelQuery } from "@/api/novels";
import { queryClient, refresh } from "@/api/queries";
import { toast } from "@/ui";
import type { Paragraph } from "./prose";
import { t } from "./strings";

type Counts = Pick<Schemas["SavedScene"], "words" | "characters" | "cartelle">;

const CARTELLA = 1800;

export const chapterQuery = (novel_id: string, chapter_id: string) =>
  queryOptions({
    queryKey: ["manuscript", novel_id, "editor", chapter_id],
    queryFn: () =>
      unwrap(
        api.GET("/api/v1/novels/{novel_id}/chapters/{chapter_id}", { params: { path: { novel_id, chapter_id } } }),
      ),
  });

function total(parts: Counts[]): Counts {
  const characters = parts.reduce((sum, part) => sum + part.characters, 0);
  return { words: parts.reduce((sum, part) => sum + part.words, 0), characters, cartelle: characters / CARTELLA };
}

function withScene<Chapter extends { scenes: (Counts & { id: string })[] }>(chapter: Chapter, id: string, now: object) {
  if (!chapter.scenes.some((scene) => scene.id === id)) return chapter;
  const scenes = chapter.scenes.map((scene) => (scene.id === id ? { ...scene, ...now } : scene));
  return { ...chapter, ...total(scenes), scenes };
}

export function noteFlagged(factIds: string[]) {
  if (factIds.length) toast(t.flagged(factIds.length));
}

/** Brings the cached outline and chapter up to date, so that an autosave costs one request. */
export function noteSaved(novelId: string, sceneId: string, saved: Schemas["SavedScene"], paragraphs: Paragraph[]) {
  const { revision, flagged_fact_ids, ...scene } = saved;
  queryClient.setQueryData(novelQuery(novelId).queryKey, (novel) => {
    if (!novel) return novel;
    const chapters = novel.chapters.map((chapter) => withScene(chapter, sceneId, scene));
    return { ...novel, ...total(chapters.filter(({ kind }) => kind !== "matter")), chapters, revision };
  });
  queryClient.setQueriesData<Schemas["ChapterText"]>({ queryKey: ["manuscript", novelId, "editor"] }, (chapter) =>
    chapter?.scenes.some(({ id }) => id === sceneId)
      ? withScene(chapter, sceneId, { ...scene, paragraphs })
      : undefined,
  );
  for (const queryKey of [["manuscript", novelId], ["world", novelId], ["novels"]])
    void queryClient.invalidateQueries({ queryKey, refetchType: "none" });
  noteFlagged(flagged_fact_ids);
}

/** After a change of structure anything may be out of date, a first reader's chapter included. */
export const refreshAll = (novelId: string) =>
  Promise.all([
    queryClient.invalidateQueries({ predicate: ({ queryKey }) => queryKey[1] === novelId }),
    refresh("novels"),
  ]);
