import { queryOptions } from "@tanstack/react-query";
import { api, unwrap, type Schemas } from "@/api/client";
import { ApiError } from "@/api/problems";
import { refresh } from "@/api/queries";

export const routesQuery = queryOptions({
  queryKey: ["models", "routes"],
  queryFn: () => unwrap(api.GET("/api/v1/operator/routes")),
  refetchInterval: 5_000,
});

export const modelsChanged = () => refresh("models");

/** A model that fails its test comes as an answer. Pages show it as they show any error. */
export function passed(test: Schemas["ModelTest"]) {
  if (!test.ok) throw new ApiError({ code: test.code ?? "", detail: test.detail ?? "" });
  return test;
}

/** A model's id may itself hold a slash. */
export function split(target: string | null) {
  const [provider = "", ...model] = (target ?? "").split("/");
  return { provider, model: model.join("/") };
}
