import { useMutation, useQuery } from "@tanstack/react-query";
import { api, send, unwrap } from "@/api/client";
import { toApiError } from "@/api/problems";

/** The routes under /auth come before a session, and are not in the API's document. */
export async function auth<T = void>(path: string, body?: object): Promise<T> {
  const init = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await send(`/auth/${path}`, init);
  const reply: unknown = await response.json().catch(() => undefined);
  if (!response.ok) throw toApiError(reply, response.status);
  return reply as T;
}

export const useMethods = () =>
  useQuery({ queryKey: ["sign-in"], queryFn: () => auth<{ oidc: boolean; personal: boolean }>("methods") });

export const useProviderSignIn = (invitation?: string) =>
  useMutation({
    mutationFn: () => auth<{ url: string }>("oidc/start", { invitation }),
    onSuccess: ({ url }) => location.assign(url),
  });

/** A full load, so that nothing from the last session or workspace stays in memory. */
export const startAfresh = () => location.assign("/");

export async function enterWorkspace(workspace_id: string) {
  await unwrap(api.PUT("/api/v1/session/workspace", { body: { workspace_id } }));
  startAfresh();
}
