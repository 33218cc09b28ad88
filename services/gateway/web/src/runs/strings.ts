import { strings } from "@/i18n";

type Names = Record<string, string>;

export const t = strings({
  en: {
    panel: "Model calls",
    openPanel: "Show the model calls",
    noCalls: "No model call is on record.",
    scopes: {
      chat: "Chat",
      proofreading: "Proofreading",
      rewriting: "Rewriting",
      structure: "World and reviews",
      chapter: "Drafting chapters",
      transcription: "Dictation",
    } as Names,
    fallback: "fallback",
    tokens: "tokens",
    tokensInOut: (read: string, written: string) => `${read} tokens read, ${written} written`,
    firstText: (time: string) => `first text after ${time}`,
    earlier: (count: number) => `Show ${count} earlier calls`,
    queued: "Waiting to start",
    reconnecting: "The connection dropped. Reconnecting; the work goes on meanwhile.",
    stopped: "Stopped.",
    of: "of",
    trial: "This is the small trial model: slow, and often wrong.",
    slowOnTrial:
      "The trial model can take hours over a whole book, and its work is rough. For real work, connect a model first, in Settings.",
    connect: "Connect a model",
    openModels: "Open the model settings",
    askOperator: "Ask whoever runs this Roomy.",
    states: {
      running: "working",
      completed: "done",
      failed: "failed",
      refused: "refused",
      cancelled: "stopped",
    } as Names,
    waiting: {
      slot: "Waiting for the model to be free",
      download: "Downloading the trial model, once only",
      convert: "Preparing the trial model, once only",
      load: "Loading the trial model",
      reading: "The model is reading, which can take a few minutes",
    } as Names,
    roles: {
      supervisor: "Supervisor",
      editor: "Editor",
      fact_checker: "Fact Checker",
      medicine: "Medicine",
      history: "History",
      psychology: "Psychology",
      law: "Law",
      forensics: "Forensics",
      military: "Military",
      science: "Science",
      geography: "Geography",
      language: "Language",
      continuity: "Continuity",
    } as Names,
  },
  it: {
    panel: "Chiamate ai modelli",
    openPanel: "Mostra le chiamate ai modelli",
    noCalls: "Non risulta nessuna chiamata a un modello.",
    scopes: {
      chat: "Chat",
      proofreading: "Correzione",
      rewriting: "Riscrittura",
      structure: "Mondo e revisioni",
      chapter: "Stesura di capitoli",
      transcription: "Dettatura",
    },
    fallback: "riserva",
    tokens: "token",
    tokensInOut: (read, written) => `${read} token letti, ${written} scritti`,
    firstText: (time) => `primo testo dopo ${time}`,
    earlier: (count) => `Mostra le ${count} chiamate precedenti`,
    queued: "In attesa di cominciare",
    reconnecting: "La connessione è caduta. Mi ricollego; intanto il lavoro continua.",
    stopped: "Interrotto.",
    of: "di",
    trial: "Questo è il piccolo modello di prova: è lento e sbaglia spesso.",
    slowOnTrial:
      "Su un libro intero il modello di prova può metterci ore, e il risultato è grezzo. Per lavorare davvero, collega prima un modello nelle Impostazioni.",
    connect: "Collega un modello",
    openModels: "Apri le impostazioni dei modelli",
    askOperator: "Rivolgiti a chi gestisce questo Roomy.",
    states: {
      running: "al lavoro",
      completed: "fatto",
      failed: "fallita",
      refused: "rifiutata",
      cancelled: "interrotta",
    },
    waiting: {
      slot: "Aspetto che il modello si liberi",
      download: "Scarico il modello di prova, solo questa volta",
      convert: "Preparo il modello di prova, solo questa volta",
      load: "Carico il modello di prova",
      reading: "Il modello sta leggendo: può volerci qualche minuto",
    },
    roles: {
      supervisor: "Supervisore",
      editor: "Editor",
      fact_checker: "Fact Checker",
      medicine: "Medicina",
      history: "Storia",
      psychology: "Psicologia",
      law: "Diritto",
      forensics: "Scienze forensi",
      military: "Arte militare",
      science: "Scienza",
      geography: "Geografia",
      language: "Lingua",
      continuity: "Continuità",
    },
  },
});

export const scopeName = (scope: string) => t.scopes[scope] ?? scope;

/** Built-in roles are translated. A workspace's own specialist keeps the name that it was given. */
export function roleName(role: string, given?: string | null): string {
  return Object.hasOwn(t.roles, role)
    ? t.roles[role]!
    : given || role.charAt(0).toUpperCase() + role.slice(1).replaceAll("_", " ");
}
