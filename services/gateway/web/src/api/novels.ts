import { queryOptions, useQuery } from "@tanstack/react-query";
import { createContext, use } from "react";
import { strings } from "@/i18n";
import { api, unwrap, type Schemas } from "./client";

export type Novel = Schemas["Novel"];
export type Chapter = Novel["chapters"][number];

export const useNovels = () =>
  useQuery({
    queryKey: ["novels"],
    queryFn: async () => (await unwrap(api.GET("/api/v1/novels", { params: { query: { limit: 1000 } } }))).items,
  });

export const novelQuery = (id: string) =>
  queryOptions({
    queryKey: ["novel", id],
    queryFn: () => unwrap(api.GET("/api/v1/novels/{novel_id}", { params: { path: { novel_id: id } } })),
  });

export const NovelContext = createContext<Novel | null>(null);

/** The novel that the page is rendered for, with its outline. Only under a feature's `novelRoutes`. */
export function useNovel(): Novel {
  const novel = use(NovelContext);
  if (!novel) throw new Error("useNovel() needs a novel's route");
  return novel;
}

export const KINDS = strings({
  en: { chapter: "Chapter", prologue: "Prologue", epilogue: "Epilogue", matter: "Front or back matter" },
  it: { chapter: "Capitolo", prologue: "Prologo", epilogue: "Epilogo", matter: "Pagine di servizio" },
});

type Heading = Pick<Chapter, "kind" | "number" | "title">;

/** "Chapter 3", or the title of a chapter that has no number. */
export const chapterLabel = ({ kind, number, title }: Heading) =>
  number ? `${KINDS.chapter} ${number}` : title || KINDS[kind];

export const chapterTitle = (chapter: Heading) => chapter.title || chapterLabel(chapter);

export const needsNumber = ({ number, title }: Heading) =>
  !!number && !!title && !/\d|^\S+ [IVXLC]+\b|^[IVXLC]+(\.|$)/.test(title);

/** "3. The Ferry", unless the title has a number of its own. */
export const listedTitle = (chapter: Heading) =>
  (needsNumber(chapter) ? `${chapter.number}. ` : "") + chapterTitle(chapter);

export const chapterOptions = ({ chapters }: Pick<Novel, "chapters">) =>
  chapters.map((chapter) => [chapter.id, listedTitle(chapter)] as const);

export const chapterOfScene = (novel: Novel, sceneId: string) =>
  novel.chapters.find((chapter) => chapter.scenes.some((scene) => scene.id === sceneId));

export const sceneLabel = strings({ en: (number: number) => `Scene ${number}`, it: (number) => `Scena ${number}` });

export function sceneTitle({ scenes }: Pick<Chapter, "scenes">, sceneId: string) {
  const index = scenes.findIndex(({ id }) => id === sceneId);
  return scenes[index]?.title || sceneLabel(index + 1);
}
