import { keepPreviousData, useInfiniteQuery, useMutation, useQuery } from "@tanstack/react-query";
import { api, unwrap, type Schemas } from "@/api/client";
import { chapterLabel, useNovel } from "@/api/novels";
import { refresh } from "@/api/queries";
import { links } from "@/shell";

export type Entity = Schemas["Entity"];
export type EntityName = Schemas["EntityName"];
export type Fact = Schemas["Fact"];
export type Kind = Entity["kind"];
export type View = "open" | "flagged" | "rejected";

export const KINDS: Kind[] = ["character", "place", "plot", "group", "object"];
export const WORLD = "/api/v1/novels/{novel_id}";

export const worldLink = (novelId: string, rest = "") => links.novel(novelId, `world/${rest}`);
export const entryLink = (novelId: string, entityId: string) => worldLink(novelId, `entries/${entityId}`);

function changesTo(novel_id: string) {
  const novel = { path: { novel_id } };
  const entity = (entity_id: string) => ({ path: { novel_id, entity_id } });
  const fact = (fact_id: string) => ({ path: { novel_id, fact_id } });
  return {
    addEntity: (body: Schemas["EntityDraft"]) => unwrap(api.POST(`${WORLD}/entities`, { params: novel, body })),
    editEntity: (id: string, body: Schemas["EntityChange"]) =>
      unwrap(api.PATCH(`${WORLD}/entities/{entity_id}`, { params: entity(id), body })),
    deleteEntity: (id: string) => unwrap(api.DELETE(`${WORLD}/entities/{entity_id}`, { params: entity(id) })),
    mergeEntity: (id: string, into: string) =>
      unwrap(api.POST(`${WORLD}/entities/{entity_id}/merge`, { params: entity(into), body: { entity_ids: [id] } })),
    addFact: (entityId: string, body: Schemas["FactDraft"]) =>
      unwrap(api.POST(`${WORLD}/entities/{entity_id}/facts`, { params: entity(entityId), body })),
    editFact: (id: string, body: Schemas["FactChange"]) =>
      unwrap(api.PATCH(`${WORLD}/facts/{fact_id}`, { params: fact(id), body })),
    deleteFact: (id: string) => unwrap(api.DELETE(`${WORLD}/facts/{fact_id}`, { params: fact(id) })),
    mergeFact: (id: string, into: string) =>
      unwrap(api.POST(`${WORLD}/facts/{fact_id}/merge`, { params: fact(into), body: { fact_ids: [id] } })),
    decide: (body: Schemas["Decision"]) => unwrap(api.POST(`${WORLD}/proposals/decisions`, { params: novel, body })),
    setSummary: (chapter_id: string, text: string) =>
      unwrap(
        api.PUT(`${WORLD}/chapters/{chapter_id}/summary`, {
          params: { path: { novel_id, chapter_id } },
          body: { text },
        }),
      ),
    unread: (conversation_id?: string) =>
      unwrap(api.GET(`${WORLD}/extractions/unread`, { params: { ...novel, query: { conversation_id } } })),
    extract: (body: Schemas["ExtractionRequest"]) => unwrap(api.POST(`${WORLD}/extractions`, { params: novel, body })),
  };
}

export type Changes = ReturnType<typeof changesTo>;

/** `change.mutate((world) => world.deleteFact(id))`. With `inline`, the caller shows the error. */
export function useChange({ inline = false } = {}) {
  const { id } = useNovel();
  return useMutation({
    mutationFn: (work: (world: Changes) => Promise<unknown>) => work(changesTo(id)),
    onSuccess: () => void refresh("world", id),
    meta: { inline },
  });
}

export function useWorldQuery<T>(key: string[], read: (path: { novel_id: string }) => Promise<T>) {
  const { id } = useNovel();
  // Editing the manuscript changes the World's evidence and counts, so a page never trusts an earlier visit.
  return useQuery({ queryKey: ["world", id, ...key], queryFn: () => read({ novel_id: id }), staleTime: 0 });
}

export const useDashboard = () =>
  useWorldQuery(["live", "dashboard"], (path) => unwrap(api.GET(`${WORLD}/dashboard`, { params: { path } })));

export const useWaiting = () =>
  useWorldQuery(["live", "count"], (path) => unwrap(api.GET(`${WORLD}/proposals/count`, { params: { path } })))
    .data ?? {
    undecided: 0,
    flagged: 0,
  };

export const useEntity = (entity_id: string) =>
  useWorldQuery(["entity", entity_id], (path) =>
    unwrap(api.GET(`${WORLD}/entities/{entity_id}`, { params: { path: { ...path, entity_id } } })),
  );

const paging = {
  initialPageParam: 0,
  getNextPageParam: ({ next }: { next: string | null }) => (next ? Number(next) : undefined),
};

export function useEntities(query: { q: string; kind?: Kind; limit?: number }, enabled = true) {
  const { id } = useNovel();
  return useInfiniteQuery({
    ...paging,
    enabled,
    queryKey: ["world", id, "entries", query],
    queryFn: ({ pageParam: cursor }) =>
      unwrap(api.GET(`${WORLD}/entities`, { params: { path: { novel_id: id }, query: { ...query, cursor } } })),
    placeholderData: keepPreviousData,
  });
}

export function useProposals(view: View) {
  const { id } = useNovel();
  return useInfiniteQuery({
    ...paging,
    staleTime: 0,
    queryKey: ["world", id, "proposals", view],
    queryFn: ({ pageParam: cursor }) =>
      unwrap(api.GET(`${WORLD}/proposals`, { params: { path: { novel_id: id }, query: { view, cursor } } })),
  });
}

export function useChapterName() {
  const { chapters } = useNovel();
  return (id: string | null | undefined) => {
    const chapter = chapters.find((each) => each.id === id);
    return chapter && chapterLabel(chapter);
  };
}
