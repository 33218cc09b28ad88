import { Plug } from "lucide-react";
import { strings } from "@/i18n";
import type { Feature } from "@/shell";

const t = strings({ en: { connect: "Connect a model" }, it: { connect: "Collega un modello" } });

export default {
  settings: [
    {
      id: "connect",
      label: t.connect,
      icon: Plug,
      order: 15,
      when: (session) => session.personal && session.operator,
      page: () => import("./Connect"),
    },
  ],
  slots: { "chat.opening": { component: () => import("./ModelNotice") } },
  problems: {
    it: {
      routes_are_fixed: "Qui i modelli vengono dal file dei modelli. Aggiungi lì il fornitore.",
      provider_not_found: "Questo fornitore non è più collegato.",
    },
  },
} satisfies Feature;
