import { createStore } from "@/ui";

const KEY = "roomy.drafts";

// Unsent questions outlive a reload or a visit to another page, but not the tab: the computer may be shared.
const drafts = createStore(JSON.parse(sessionStorage.getItem(KEY) ?? "{}") as Record<string, string | undefined>);

export const getDraft = (key: string) => drafts.get()[key] ?? "";
export const useDraft = (key: string) => drafts.useValue()[key] ?? "";

export function setDraft(key: string, text: string) {
  drafts.set({ ...drafts.get(), [key]: text || undefined });
  try {
    sessionStorage.setItem(KEY, JSON.stringify(drafts.get()));
  } catch {
    // A paste larger than the browser's quota stays in memory.
  }
}
