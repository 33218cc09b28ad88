import type { ProblemTexts } from "@/api/problems";

export const problems: ProblemTexts = {
  it: {
    not_text: "Questo file non è un testo. Salva il manoscritto come DOCX o come testo UTF-8.",
    empty_file: "Questo file non contiene testo.",
    novel_too_long: "Il romanzo supera il limite di 6 milioni di parole.",
  },
};
