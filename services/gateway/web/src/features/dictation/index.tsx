import type { Feature } from "@/shell";

export default {
  slots: { "chat.composer": { component: () => import("./Dictate") } },
  problems: {
    it: {
      audio_too_large: "Una registrazione può essere al massimo di 25 MB.",
      bad_audio: "La registrazione è vuota, o in un formato che Roomy non legge.",
    },
  },
} satisfies Feature;
