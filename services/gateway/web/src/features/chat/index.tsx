import { GraduationCap, MessageSquareText } from "lucide-react";
import { strings } from "@/i18n";
import type { Feature } from "@/shell";
import { problems } from "./problems";

const t = strings({ en: { specialists: "Specialists" }, it: { specialists: "Specialisti" } });

export default {
  novelRoutes: [{ path: "chat/:conversationId?", page: () => import("./ChatPage") }],
  nav: [{ place: "novel", to: "chat", label: "Chat", icon: MessageSquareText, order: 10 }],
  settings: [
    { id: "specialists", label: t.specialists, icon: GraduationCap, order: 10, page: () => import("./Specialists") },
  ],
  problems,
} satisfies Feature;
