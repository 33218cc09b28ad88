import type { Problem, ProblemTexts } from "@/api/problems";

const place = ({ line, entry }: Problem) => (line ? `La riga ${line}` : `La voce ${entry}`);

export const problems: ProblemTexts = {
  it: {
    entity_not_found: "Questa voce non esiste più.",
    fact_not_found: "Questo fatto non esiste più.",
    evidence_not_found: "La citazione non è più nel manoscritto.",
    quote_not_found: "Questa citazione non è nel manoscritto. Copiala così com’è, oppure toglila.",
    cannot_supersede: "Un fatto può sostituire solo un fatto precedente della stessa voce.",
    relation_to_itself: "Una relazione lega due voci diverse.",
    too_many_entities: "Il Mondo di un romanzo contiene al massimo 20.000 voci.",
    no_name_column: "Manca la riga delle intestazioni. Aggiungila, con una colonna chiamata Nome.",
    no_entities: "Questo file non contiene nomi.",
    unsupported_file: "Questo è un foglio di calcolo o un documento. Salva l’elenco come CSV e importa quello.",
    unreadable_csv: (problem) => `${place(problem)} apre delle virgolette che non vengono mai chiuse.`,
    unreadable_json: ({ line }) =>
      line
        ? `Questo JSON non è valido: controlla la riga ${line}.`
        : "Questo JSON ha troppi livelli per essere un elenco.",
    too_many_cells: (problem) =>
      `${place(problem)} ha più celle che intestazioni. Metti fra virgolette le celle che contengono il separatore.`,
    name_missing: (problem) => `${place(problem)} non ha un nome. Dagliene uno, oppure toglila.`,
    name_too_long: (problem) => `${place(problem)} ha un nome o un soprannome troppo lungo.`,
    too_many_aliases: (problem) =>
      `${problem.line || problem.entry ? `${place(problem)} ha` : "La voce avrebbe"} più di 200 soprannomi. Togline qualcuno.`,
    fact_too_long: (problem) => `${place(problem)} ha un paragrafo troppo lungo. Dividilo.`,
    too_many_facts: "Questo file contiene troppi fatti. Dividilo in più file.",
    merge_with_itself: "Una voce o un fatto non si può unire a sé stesso.",
    unknown_name: "Si possono legare a un capitolo solo il nome e i soprannomi di questa voce.",
    sentence_not_found: "Questa frase non è nella risposta.",
    window_too_small: "Il modello scelto per l’analisi legge troppo poco testo alla volta.",
  },
};
