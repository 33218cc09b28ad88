import type { ProblemTexts } from "@/api/problems";

export const problems: ProblemTexts = {
  it: {
    conversation_not_found: "Questa conversazione non esiste più.",
    answer_in_progress: "In questa conversazione c’è già una risposta in corso. Aspettala, oppure fermala.",
    empty_message: "Il messaggio è vuoto.",
    message_too_long: ({ limit }) =>
      limit
        ? "Il messaggio, o la selezione, supera il limite di 50.000 caratteri."
        : "Il messaggio è più lungo di quanto il modello possa leggere. Accorcialo.",
    too_many_specialists: "Uno spazio di lavoro può avere al massimo 40 specialisti.",
    specialist_not_found: "Questo specialista non esiste più.",
  },
};
