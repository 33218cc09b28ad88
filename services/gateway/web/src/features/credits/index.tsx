import { Coins } from "lucide-react";
import type { Session } from "@/api/session";
import { plural, strings } from "@/i18n";
import type { Feature } from "@/shell";

const t = strings({ en: { credits: "Credits" }, it: { credits: "Crediti" } });
const when = (session: Session) => session.credits;

export default {
  settings: [{ id: "credits", label: t.credits, icon: Coins, order: 25, when, page: () => import("./Credits") }],
  slots: { "shell.bar": { when, order: 10, component: () => import("./Balance") } },
  problems: {
    en: {
      insufficient_credits: ({ price, balance }) =>
        `This needs ${plural(Number(price), "credit", "credits")}, and you have ${balance}. Nothing was charged. Whoever runs this Roomy can add more.`,
    },
    it: {
      insufficient_credits: ({ price, balance }) =>
        `Per questo ${price === 1 ? "serve" : "servono"} ${plural(Number(price), "credito", "crediti")}, e ne hai ${balance}. Non è stato addebitato nulla. Chi gestisce questo Roomy può aggiungerne.`,
    },
  },
} satisfies Feature;
