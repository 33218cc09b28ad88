import { createStore } from "@/ui";

const KEY = "roomy.theme";
export const theme = createStore(localStorage.getItem(KEY) ?? "system");

export function setTheme(next: string) {
  localStorage.setItem(KEY, next);
  document.documentElement.dataset.theme = next;
  theme.set(next);
}
