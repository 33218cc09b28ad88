import { BookOpenText } from "lucide-react";
import { strings } from "@/i18n";
import type { Feature } from "@/shell";

/** A stretch of a scene's plain text. The offsets count code points. */
export interface Selected {
  text: string;
  start: number;
  end: number;
}

declare module "@/shell/feature" {
  interface Slots {
    /** Small buttons in the editor's toolbar, for the scene that holds the caret. */
    "manuscript.toolbar": {
      novelId: string;
      chapterId: string;
      sceneId: string;
      hasSelection: boolean;
      /** Saves what was typed, then gives the official version and the selection in it. Rejects if it cannot save. */
      prepare: () => Promise<{ versionId: string; selection: Selected | null }>;
    };
  }
}

const t = strings({ en: { manuscript: "Manuscript" }, it: { manuscript: "Manoscritto" } });

export default {
  novelRoutes: [{ path: "manuscript/:sceneId?", page: () => import("./ManuscriptPage") }],
  nav: [{ place: "novel", to: "manuscript", label: t.manuscript, icon: BookOpenText, order: 20 }],
  problems: {
    it: {
      scene_changed: "La scena è cambiata da quando l’hai aperta: il testo più recente non è stato toccato.",
      novel_changed: "Il romanzo è cambiato dopo il confronto. Confronta di nuovo la stesura.",
      replacement_too_large: "Una sostituzione può aggiungere al massimo 5 milioni di battute.",
      nothing_to_split: "Scegli un punto che abbia del testo sia prima sia dopo.",
      nothing_to_merge: "Prima non c’è nulla a cui unire.",
      version_not_found: "Questa versione non è più nella cronologia.",
      cut_not_found: "Questa scena non è più fra i tagli.",
      too_many_scenes: "Un file può avere al massimo 100.000 scene. Controlla quali righe sembrano stacchi di scena.",
      book_too_heavy: "Questo libro richiede più tempo o più memoria di quanta il server possa dargli.",
    },
  },
} satisfies Feature;
