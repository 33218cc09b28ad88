import { ScrollText } from "lucide-react";
import { strings } from "@/i18n";
import type { Feature } from "@/shell";

const label = strings({ en: "Review", it: "Scheda" });

export default {
  novelRoutes: [{ path: "reviews/:reviewId?", page: () => import("./ReviewsPage") }],
  nav: [{ place: "novel", to: "reviews", label, icon: ScrollText, order: 50 }],
  problems: {
    it: {
      review_not_found: "Questa scheda non esiste più.",
      finding_not_found: "Questo rilievo non esiste più.",
      nothing_to_review: "Questo romanzo non ha ancora testo da leggere.",
      review_complete: "Questa scheda è già completa. Chiedine una nuova.",
      review_not_resumable: "Questa scheda non si può riprendere. Chiedine una nuova.",
      review_not_finished: "Questa scheda non è ancora pronta.",
    },
  },
} satisfies Feature;
