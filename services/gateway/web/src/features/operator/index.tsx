import { ChartLine, Route, Wallet } from "lucide-react";
import type { Session } from "@/api/session";
import { strings } from "@/i18n";
import type { Feature } from "@/shell";

const t = strings({
  en: { models: "Models", usage: "Usage", balances: "Balances" },
  it: { models: "Modelli", usage: "Consumi", balances: "Saldi" },
});
const when = (session: Session) => session.operator;

export default {
  settings: [
    { id: "models", label: t.models, icon: Route, order: 80, when, page: () => import("./Models") },
    { id: "usage", label: t.usage, icon: ChartLine, order: 81, when, page: () => import("./Usage") },
    {
      id: "balances",
      label: t.balances,
      icon: Wallet,
      order: 82,
      when: (session) => session.operator && session.credits,
      page: () => import("./Balances"),
    },
  ],
  problems: {
    it: {
      bad_route: ({ detail }) => `Il fornitore, il modello, l’indirizzo o la chiave non vanno bene. (${detail})`,
      dependent_fallback:
        "I due modelli dipendono dallo stesso fornitore, quindi cadrebbero insieme. Scegli la riserva da un altro fornitore, o nessuna.",
      invalid_expiry: "La scadenza deve essere nel futuro.",
      trial_model: "Il modello di prova non si verifica da qui, perché partirebbe il download. Fagli una domanda.",
    },
  },
} satisfies Feature;
