import { queryOptions, useSuspenseQuery } from "@tanstack/react-query";
import { api, pinWorkspace, unwrap, type Schemas } from "./client";
import { queryClient } from "./queries";

export type Session = Schemas["Session"];

export const sessionQuery = queryOptions({
  queryKey: ["session"],
  async queryFn() {
    const session = await unwrap(api.GET("/api/v1/session"));
    pinWorkspace(session.workspace.id);
    return session;
  },
});

/** The shell has loaded it before any signed-in page is drawn. */
export const useSession = (): Session => useSuspenseQuery(sessionQuery).data;

export async function activateNovel(novelId: string) {
  await unwrap(api.PUT("/api/v1/session/active-novel", { body: { novel_id: novelId } }));
  queryClient.setQueryData(sessionQuery.queryKey, (old) => old && { ...old, active_novel_id: novelId });
}
