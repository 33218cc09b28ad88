import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { api, unwrap, type Schemas } from "@/api/client";
import { chapterOfScene, chapterTitle, sceneTitle, type Novel } from "@/api/novels";
import { links } from "@/shell";
import { t } from "./strings";

export type Result = Schemas["EditorialResult"];
export type Summary = Schemas["ResultSummary"];
export type Operation = Schemas["OperationRequest"]["operation"];

export const EDITORIAL = "/api/v1/novels/{novel_id}/editorial";
export const RESULT = `${EDITORIAL}/results/{result_id}` as const;

export const to = {
  list: (novelId: string) => links.novel(novelId, "assistant"),
  result: (novelId: string, id: string) => links.novel(novelId, `assistant/results/${id}`),
  run: (novelId: string, id: string) => links.novel(novelId, `assistant/runs/${id}`),
};

export const useResults = (novel_id: string) =>
  useInfiniteQuery({
    queryKey: ["editorial", novel_id, "results"],
    initialPageParam: "",
    queryFn: ({ pageParam: cursor }) =>
      unwrap(api.GET(`${EDITORIAL}/results`, { params: { path: { novel_id }, query: { cursor } } })),
    getNextPageParam: (page) => page.next,
    staleTime: 0,
  });

export const useRunsInProgress = (novel_id: string) =>
  useQuery({
    queryKey: ["editorial", novel_id, "runs"],
    queryFn: () =>
      unwrap(
        api.GET("/api/v1/novels/{novel_id}/runs", {
          params: { path: { novel_id }, query: { kind: "editorial", in_progress: true } },
        }),
      ),
    refetchInterval: ({ state }) => !!state.data?.items.length && 4000,
    staleTime: 0,
  });

/** Always read afresh, since it says whether the scene has been edited. */
export const useResult = (novel_id: string, result_id: string) =>
  useQuery({
    queryKey: ["editorial", novel_id, "result", result_id],
    queryFn: () => unwrap(api.GET(RESULT, { params: { path: { novel_id, result_id } } })),
    staleTime: 0,
  });

export function sceneName(novel: Novel, sceneId: string | null): string {
  const chapter = chapterOfScene(novel, sceneId ?? "");
  return chapter && sceneId ? sceneTitle(chapter, sceneId) : t.deletedText;
}

export const sceneOptions = (novel: Novel, chapterId: string) =>
  novel.chapters.find(({ id }) => id === chapterId)?.scenes.map(({ id }) => [id, sceneName(novel, id)] as const) ?? [];

export function placeOf(novel: Novel, { operation, target, title, scene_id, chapter_id }: Summary): string {
  if (operation === "draft") return title || t.newChapter;
  const chapter = chapterOfScene(novel, scene_id ?? "") ?? novel.chapters.find(({ id }) => id === chapter_id);
  if (!chapter) return t.deletedText;
  const whole = target === "chapter" || (chapter.scenes.length === 1 && chapter.scenes[0]?.id === scene_id);
  return [chapterTitle(chapter), !whole && sceneName(novel, scene_id), target === "selection" && t.targets.selection]
    .filter(Boolean)
    .join(" · ");
}
