import { useQuery } from "@tanstack/react-query";
import { api, unwrap } from "./client";

/** What any author may know. Undefined until it has loaded. */
export const useModelInUse = () =>
  useQuery({ queryKey: ["models", "in use"], queryFn: () => unwrap(api.GET("/api/v1/model")), staleTime: 30_000 }).data;
