import type { ProblemTexts } from "@/api/problems";

export const problems: ProblemTexts = {
  it: {
    not_text:
      "Questo file contiene dati binari, o un testo in una codifica che Roomy non sa leggere. Salva un manoscritto come DOCX, un elenco come CSV (UTF-8).",
    empty_file: "Questo file non contiene testo.",
    novel_too_large: "Il romanzo supera i limiti di Roomy (6 milioni di parole al massimo). Dividilo in volumi.",
    unpacked_too_large:
      "Una volta aperto, il file supera i limiti (500 MB al massimo). Togli le immagini o dividilo in volumi.",
    wrong_extension: ({ detail }) =>
      `L’estensione non corrisponde al contenuto del file. Rinominalo in ${/to (\.\w+)/.exec(detail)?.[1] ?? "modo corretto"} e importalo di nuovo.`,
    unsupported_format:
      "Roomy non può importare questo tipo di file. Esportalo come DOCX dal programma in cui l’hai scritto, e importa quello.",
    damaged_file:
      "Il file è danneggiato o incompleto. Aprilo nel programma che l’ha creato, salvane una copia e importa quella.",
    encrypted_file:
      "Il file è cifrato, con una password o con DRM. Salvane una copia senza protezione e importa quella.",
    novel_too_long: "Il romanzo supera il limite di 6 milioni di parole.",
  },
};
