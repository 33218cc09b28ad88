import createClient from "openapi-fetch";
import { toApiError, unreachable } from "./problems";
import type { components, paths } from "./schema.gen";

export type Schemas = components["schemas"];

const WORKSPACE = "Roomy-Workspace";
let workspaceId: string | undefined;

/** Later requests name this workspace, so the gateway refuses them if another tab switches to a different one. */
export function pinWorkspace(id: string) {
  workspaceId ??= id;
}

/** `fetch`, but a network failure is an `ApiError` too. */
export async function send(input: RequestInfo, init?: RequestInit): Promise<Response> {
  const request = new Request(input, init);
  if (workspaceId) request.headers.set(WORKSPACE, workspaceId);
  try {
    return await fetch(request);
  } catch (error) {
    throw error instanceof TypeError ? unreachable() : error;
  }
}

export const api = createClient<paths>({ fetch: send });

/** The reply's body, or an `ApiError`. */
export async function unwrap<T>(call: Promise<{ data?: T; error?: unknown; response: Response }>): Promise<T> {
  const { data, error, response } = await call;
  if (!response.ok) throw toApiError(error, response.status);
  return data as T;
}

/** Posts `file` as multipart, reporting the fraction sent, which `fetch` cannot do. */
export function upload<T>(
  url: string,
  file: File,
  { fields = {}, onProgress }: { fields?: Record<string, string>; onProgress?: (fraction: number) => void } = {},
): Promise<T> {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) form.append(name, value);
  form.append("file", file);
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", url);
    if (workspaceId) request.setRequestHeader(WORKSPACE, workspaceId);
    request.responseType = "json";
    request.upload.onprogress = (event) => onProgress?.(event.loaded / event.total);
    request.onerror = () => reject(unreachable());
    request.onload = () =>
      request.status < 300 ? resolve(request.response as T) : reject(toApiError(request.response, request.status));
    request.send(form);
  });
}

/** Saves what a route returns as an attachment, without leaving the page or holding it in memory. */
export function download(url: string, name = "") {
  Object.assign(document.createElement("a"), { href: url, download: name }).click();
}
