import { Package } from "lucide-react";
import { strings } from "@/i18n";
import type { Feature } from "@/shell";

const t = strings({ en: { portable: "Export and import" }, it: { portable: "Esporta e importa" } });

export default {
  settings: [{ id: "portable", label: t.portable, icon: Package, order: 25, page: () => import("./Portable") }],
  slots: {
    "shell.banner": { when: (session) => session.personal, component: () => import("./SnapshotNotice") },
    "library.actions": { order: 90, component: () => import("./FromArchive") },
  },
  problems: {
    it: {
      archive_clashes: "Non è stato importato nulla: l’archivio usa gli identificativi di un altro romanzo.",
      archive_too_large: ({ detail }) => `L’archivio supera un limite. Esporta un romanzo alla volta. (${detail})`,
      damaged_archive: ({ reason }) => `L’archivio è danneggiato e non è stato importato nulla. (${String(reason)})`,
      encrypted_archive: "Questo archivio ha una password. Comprimilo di nuovo senza.",
      newer_archive: "Questo archivio viene da una versione più recente di Roomy. Aggiorna Roomy.",
      not_an_archive: "Questo file non è un archivio di Roomy. Per aggiungere un manoscritto, importalo come romanzo.",
    },
  },
} satisfies Feature;
