export type Language = "en" | "it";

const KEY = "roomy.language";
const isLanguage = (tag: string | null): tag is Language => tag === "en" || tag === "it";

/** Fixed for the life of the page, so that a dictionary is a plain object. */
export const language: Language =
  [localStorage.getItem(KEY), ...navigator.languages.map((tag) => tag.slice(0, 2))].find(isLanguage) ?? "en";

export function setLanguage(next: Language) {
  localStorage.setItem(KEY, next);
  location.reload();
}

/** Picks the reader's dictionary. The compiler checks that both have the same entries. */
export function strings<T>(dictionaries: { en: T; it: NoInfer<T> }): T {
  return dictionaries[language];
}

// The browser's own variety of the language, such as en-GB, decides how dates are written.
const locale = navigator.languages.find((tag) => /^..(-[A-Z]{2})?$/.test(tag) && tag.startsWith(language)) ?? language;
const numbers = new Intl.NumberFormat(language, { maximumFractionDigits: 1 });
const dates = new Intl.DateTimeFormat(locale, { dateStyle: "medium" });
const times = new Intl.DateTimeFormat(locale, { dateStyle: "medium", timeStyle: "short" });
const lists = new Intl.ListFormat(language);

/** An ISO string, or seconds since the epoch. */
export type Moment = string | number;
export const toDate = (moment: Moment) => new Date(typeof moment === "number" ? moment * 1000 : moment);

export const formatNumber = (value: number) => numbers.format(value);
export const formatDate = (moment: Moment) => dates.format(toDate(moment));
export const formatDateTime = (moment: Moment) => times.format(toDate(moment));
export const formatList = (items: string[]) => lists.format(items);
export function formatDuration(ms: number) {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  return ms < 60_000
    ? `${formatNumber(ms / 1000)} s`
    : `${Math.floor(ms / 60_000)} min ${Math.floor(ms / 1000) % 60} s`;
}
export const plural = (count: number, one: string, many: string) =>
  `${formatNumber(count)} ${count === 1 ? one : many}`;

export const common = strings({
  en: {
    cancel: "Cancel",
    close: "Close",
    save: "Save",
    saved: "Saved",
    delete: "Delete",
    rename: "Rename",
    edit: "Edit",
    create: "Create",
    copy: "Copy",
    copied: "Copied",
    retry: "Try again",
    stop: "Stop",
    search: "Search",
    export: "Export",
    loading: "Loading",
    more: "More",
    showMore: "Show more",
    settings: "Settings",
    untitled: "Untitled",
  },
  it: {
    cancel: "Annulla",
    close: "Chiudi",
    save: "Salva",
    saved: "Salvato",
    delete: "Elimina",
    rename: "Rinomina",
    edit: "Modifica",
    create: "Crea",
    copy: "Copia",
    copied: "Copiato",
    retry: "Riprova",
    stop: "Ferma",
    search: "Cerca",
    export: "Esporta",
    loading: "Caricamento",
    more: "Altro",
    showMore: "Mostra altro",
    settings: "Impostazioni",
    untitled: "Senza titolo",
  },
});
