import {
  keepPreviousData,
  useInfiniteQuery,
  useQuery,
  infiniteQueryOptions,
  queryOptions,
} from "@tanstack/react-query";
import { api, unwrap, type Schemas } from "@/api/client";

export type Conversation = Schemas["Conversation"];
export type Message = Schemas["Message"];
export type Question = Schemas["Question"];

/** The address of a conversation that will be created with its first question. */
export const NEW = "new";
export const CONVERSATIONS = "/api/v1/novels/{novel_id}/conversations";
export const CONVERSATION = `${CONVERSATIONS}/{conversation_id}`;
export const MESSAGES = `${CONVERSATION}/messages`;

export const pathOf = (novelId: string, id: string) => ({ novel_id: novelId, conversation_id: id });

export const useConversations = (novelId: string, q: string) =>
  useInfiniteQuery({
    queryKey: ["conversations", novelId, q],
    queryFn: ({ pageParam: cursor }) =>
      unwrap(api.GET(CONVERSATIONS, { params: { path: { novel_id: novelId }, query: { q, cursor } } })),
    initialPageParam: "",
    getNextPageParam: ({ next }) => next,
    placeholderData: keepPreviousData,
    select: ({ pages }) => pages.flatMap(({ items }) => items),
  });

export const conversationQuery = (novelId: string, id: string) =>
  queryOptions({
    queryKey: ["conversation", novelId, id],
    queryFn: () => unwrap(api.GET(CONVERSATION, { params: { path: pathOf(novelId, id) } })),
    enabled: id !== NEW,
  });

/** Pages lead backwards from the conversation's end. */
export const messagesQuery = (novelId: string, id: string) =>
  infiniteQueryOptions({
    queryKey: ["conversation", novelId, id, "messages"],
    queryFn: ({ pageParam: cursor }) =>
      unwrap(api.GET(MESSAGES, { params: { path: pathOf(novelId, id), query: { latest: true, limit: 40, cursor } } })),
    initialPageParam: undefined as number | undefined,
    getNextPageParam: ({ next }) => (next === null ? null : Number(next)),
    select: ({ pages }) => pages.toReversed().flatMap(({ items }) => items),
    enabled: id !== NEW,
    staleTime: 0,
  });

export const useSpecialists = () =>
  useQuery({
    queryKey: ["specialists"],
    staleTime: 60_000,
    queryFn: async () => (await unwrap(api.GET("/api/v1/specialists"))).items,
  });
