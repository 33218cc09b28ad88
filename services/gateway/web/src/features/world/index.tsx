import { Globe } from "lucide-react";
import { strings } from "@/i18n";
import type { Feature } from "@/shell";

export default {
  novelRoutes: [{ path: "world/:section?/:entityId?", page: () => import("./WorldPage") }],
  nav: [{ place: "novel", to: "world", label: strings({ en: "World", it: "Mondo" }), icon: Globe, order: 30 }],
  slots: {
    "chat.answer": { component: () => import("./ProposeSentence") },
    "chat.conversation": { component: () => import("./ReadConversation") },
  },
  problems: {
    it: {
      entity_not_found: "Questa voce non esiste più.",
      fact_not_found: "Questo fatto non esiste più.",
      evidence_not_found: "La citazione non è più nel manoscritto.",
      quote_not_found: "Questa citazione non è nel manoscritto. Copiala così com’è, oppure toglila.",
      cannot_supersede: "Un fatto può sostituire solo un fatto precedente della stessa voce.",
      relation_to_itself: "Una relazione lega due voci diverse.",
      too_many_entities: "Il Mondo di un romanzo contiene al massimo 20.000 voci.",
      no_name_column: "Manca la riga delle intestazioni. Aggiungila, con una colonna chiamata Nome.",
      no_entities: "Questo file non contiene nomi.",
      sentence_not_found: "Questa frase non è nella risposta.",
      window_too_small: "Il modello scelto per l’analisi legge troppo poco testo alla volta.",
    },
  },
} satisfies Feature;
