import { MutationCache, QueryCache, QueryClient } from "@tanstack/react-query";
import { toastError } from "@/ui/toast";
import { createStore } from "@/ui/store";
import { ApiError, hasCode } from "./problems";

const transient = (error: Error) => error instanceof ApiError && (error.status === 0 || error.status >= 502);

/** Set once the session has ended or moved to another workspace. The page stays, with whatever was typed in it. */
export const lostSession = createStore<ApiError | null>(null);

function noticeLostSession(error: Error) {
  if (hasCode(error, "not_signed_in", "workspace_changed")) lostSession.set(error);
}

export const queryClient = new QueryClient({
  defaultOptions: {
    // A personal installation is on this computer, and works while the browser thinks that it is offline.
    queries: { networkMode: "always", staleTime: 5_000, retry: (failures, error) => failures < 2 && transient(error) },
    mutations: { networkMode: "always" },
  },
  queryCache: new QueryCache({ onError: noticeLostSession, onSuccess: () => lostSession.set(null) }),
  mutationCache: new MutationCache({
    // No failure is silent: a mutation shows its own error, or gets a toast.
    onError(error, _variables, _context, mutation) {
      noticeLostSession(error);
      if (!mutation.options.onError && !mutation.meta?.inline) toastError(error);
    },
  }),
});

/** Refetches every query whose key starts with these parts. */
export async function refresh(...queryKey: unknown[]) {
  const filters = { queryKey };
  // Invalidating does not restart a first fetch that is under way, and its reply may be from before the change.
  await queryClient.cancelQueries(filters);
  await queryClient.invalidateQueries(filters);
}
