import { queryOptions, useSuspenseQuery } from "@tanstack/react-query";
import { api, pinWorkspace, unwrap, type Schemas } from "./client";
import { queryClient } from "./queries";

export type Session = Schemas["Session"];

export const sessionQuery = queryOptions({
  queryKey: ["session"],
  staleTime: 60_000,
  async queryFn() {
    const session = await unwrap(api.GET("/api/v1/session"));
    pinWorkspace(session.workspace.id);
    return session;
  },
});

/** The shell has loaded it before any signed-in page is drawn. */
export const useSession = (): Session => useSuspenseQuery(sessionQuery).data;

let choice: Promise<unknown> = Promise.resolve();

/** Settles once the gateway has heard this page's latest choice of novel. */
export const novelChosen = () => choice.catch(() => undefined);

export async function activateNovel(novelId: string) {
  // One at a time, or an earlier choice could arrive last.
  choice = novelChosen().then(() => unwrap(api.PUT("/api/v1/session/active-novel", { body: { novel_id: novelId } })));
  await choice;
  queryClient.setQueryData(sessionQuery.queryKey, (old) => old && { ...old, active_novel_id: novelId });
}
