import { Globe } from "lucide-react";
import { strings } from "@/i18n";
import type { Feature } from "@/shell";
import { problems } from "./problems";

export default {
  novelRoutes: [{ path: "world/:section?/:entityId?", page: () => import("./WorldPage") }],
  nav: [{ place: "novel", to: "world", label: strings({ en: "World", it: "Mondo" }), icon: Globe, order: 30 }],
  slots: {
    "chat.answer": { component: () => import("./ProposeSentence") },
    "chat.conversation": { component: () => import("./ReadConversation") },
  },
  problems,
} satisfies Feature;
