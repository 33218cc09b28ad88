import { language, type Language } from "@/i18n";

export interface Problem {
  code: string;
  detail: string;
  status?: number;
  [extra: string]: unknown;
}

export class ApiError extends Error {
  readonly code: string;
  readonly status: number;

  constructor(readonly problem: Problem) {
    super(problem.detail);
    this.code = problem.code;
    this.status = problem.status ?? 0;
  }
}

/** By problem code. The server's `detail` is English and names the cause, so English seldom needs an entry. */
export type ProblemTexts = Partial<Record<Language, Record<string, string | ((problem: Problem) => string)>>>;

const texts: NonNullable<ProblemTexts["en"]> = {};

export function addProblemTexts(more: ProblemTexts) {
  Object.assign(texts, more[language]);
}

export function errorText(error: unknown): string {
  if (!(error instanceof ApiError)) return error instanceof Error ? error.message : String(error);
  const text = texts[error.code] ?? error.message;
  return typeof text === "string" ? text : text(error.problem);
}

export const hasCode = (error: unknown, ...codes: string[]): error is ApiError =>
  error instanceof ApiError && codes.includes(error.code);

export const unreachable = () =>
  new ApiError({ code: "unreachable", detail: "Roomy cannot be reached. Check the connection and try again." });

/** A reply that is not a problem came from a proxy in front of Roomy. */
export function toApiError(body: unknown, status: number): ApiError {
  if (body && typeof body === "object" && "code" in body) return new ApiError(body as Problem);
  return new ApiError({ code: "bad_reply", status, detail: `The server answered with status ${status}.` });
}

addProblemTexts({
  it: {
    unreachable: "Roomy non è raggiungibile. Controlla la connessione e riprova.",
    bad_reply: ({ status }) => `Il server ha risposto con lo stato ${status}.`,
    internal_error: "Roomy ha incontrato un errore imprevisto. I dettagli sono nel suo log.",
    invalid_request: ({ detail }) => `La richiesta non è valida (${detail}).`,
    invalid_character: "Il testo contiene un carattere che non si può salvare. Toglilo e riprova.",
    not_signed_in: "La sessione è scaduta. Accedi di nuovo.",
    workspace_changed: "Questo browser è passato a un altro spazio di lavoro. Ricarica la pagina.",
    concurrent_change: "Qualcosa è cambiato nello stesso momento. Riprova.",
    owner_only: "Può farlo solo chi possiede questo spazio di lavoro.",
    operator_only: "Può farlo solo chi gestisce questa installazione.",
    upload_too_large: "Il file è troppo grande: il limite è 100 MB.",
    novel_not_found: "Questo romanzo non esiste più.",
    chapter_not_found: "Questo capitolo non esiste più.",
    scene_not_found: "Questa scena non esiste più.",
  },
});
