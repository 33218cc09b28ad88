import { queryOptions } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";

export const creditsQuery = queryOptions({
  queryKey: ["credits", "own"],
  queryFn: () => unwrap(api.GET("/api/v1/credits")),
  // Held credits come back if their work fails.
  refetchInterval: ({ state }) => (state.data?.held ? 3_000 : 60_000),
});
