import { PenLine } from "lucide-react";
import { strings } from "@/i18n";
import type { Feature } from "@/shell";

const label = strings({ en: "Assistant", it: "Assistente" });

export default {
  novelRoutes: [{ path: "assistant/:section?/:id?", page: () => import("./AssistantPage") }],
  nav: [{ place: "novel", to: "assistant", label, icon: PenLine, order: 40 }],
  slots: {
    "manuscript.toolbar": { component: () => import("./ToolbarButton") },
    "chat.answer": { component: () => import("./CarryAnswer") },
  },
  problems: {
    it: {
      result_not_found: "Questo risultato non esiste più.",
      brief_required: "Scrivi che cosa deve succedere nel capitolo.",
      nothing_to_edit: "Qui non c’è testo su cui lavorare.",
      text_too_long: "L’Assistente lavora al massimo su 50.000 parole e 500 scene. Prima dividi questo testo.",
      instruction_too_long: "Le indicazioni non lasciano al modello spazio per il testo. Accorciale.",
      unusable_reply: "Il modello non ha risposto con un testo utilizzabile.",
      not_proposed: "Questa non è una proposta aperta.",
      nothing_fits: "Il testo di ognuna di queste modifiche è cambiato nel frattempo. Non è stato applicato nulla.",
      answer_incomplete: "Questa risposta è stata interrotta. Seleziona la parte che vuoi usare.",
    },
  },
} satisfies Feature;
