import type { ProblemTexts } from "@/api/problems";

/** Why a run was refused or failed. The status line beside the message names the provider and the model. */
export const runProblems: ProblemTexts = {
  it: {
    active_novel_changed: "Nel frattempo è diventato attivo un altro romanzo. Torna a questo e riprova.",
    run_not_found: "Questo lavoro non esiste più.",
    run_in_progress: "Questo lavoro è già in corso.",
    not_retryable: "Questa richiesta non si può più ripetere. Falla di nuovo.",
    rate_limited: "Le richieste sono troppe. Riprova tra un momento.",
    too_many_runs: "In questo spazio di lavoro ci sono già troppe richieste in corso. Riprova tra un momento.",
    overloaded: "Roomy è al limite della sua capacità. Riprova tra un momento.",
    queued_too_long: "Roomy era troppo occupato per cominciare in tempo. Riprova.",
    too_many_attempts: "Il lavoro si è interrotto più volte di seguito. Riprova.",
    save_not_confirmed: "Il salvataggio completo non è stato confermato. La richiesta è rimasta: riprova.",
    database_unavailable: "Il database non risponde. Riprova tra un momento.",
    router_unavailable: "Il servizio che chiama i modelli non risponde. Riprova tra un momento.",
    no_model_configured: "Non c’è ancora un modello collegato per questo lavoro.",
    provider_unreachable:
      "Il fornitore del modello non è raggiungibile. Controlla che sia attivo e che l’indirizzo sia giusto.",
    provider_timeout: "Il fornitore del modello ha impiegato troppo a rispondere.",
    provider_error: "Il fornitore del modello ha segnalato un suo errore.",
    stream_broken: "La risposta del modello si è interrotta prima della fine.",
    quota_exhausted: "L’account presso il fornitore ha finito il credito o superato il limite di spesa.",
    bad_key: "Il fornitore del modello non ha accettato la chiave.",
    unknown_model: "Il fornitore non ha questo modello, oppure la chiave non può usarlo.",
    request_rejected: "Il fornitore ha respinto la richiesta. Forse le impostazioni non sono adatte al modello.",
    context_overflow: "Il testo è troppo lungo per il modello. Prova con una parte.",
    model_refused: "Il modello si è rifiutato di rispondere. Può servire riformulare la richiesta.",
    cut_off: "Il modello ha raggiunto il limite di lunghezza prima di finire.",
    empty_reply: "Il modello ha dato una risposta vuota.",
    unreadable_reply: "Il modello non ha risposto nella forma richiesta.",
    broken_reply: "Il modello ha cominciato a rispondere, poi non ha rispettato la forma richiesta.",
    trial_model_damaged: "Il file del modello di prova è danneggiato. Riprova.",
    trial_model_download_failed:
      "Non è stato possibile scaricare il modello di prova. Controlla la connessione e riprova.",
    trial_model_no_disk: "Sul disco non c’è abbastanza spazio per il modello di prova.",
    trial_model_no_memory: "Non c’è abbastanza memoria libera per il modello di prova.",
    trial_model_not_installed:
      "Non c’è un modello: installa l’extra «trial», oppure imposta la chiave di un fornitore.",
    trial_model_crashed:
      "Il modello di prova si è arrestato. Riprova; i dettagli sono in start.log, nella sua cartella.",
    trial_model_failed: "Il modello di prova non è partito. I dettagli sono in start.log, nella sua cartella.",
    provider_not_allowed: "Questo spazio di lavoro non consente nessuno dei fornitori previsti per questo lavoro.",
    trial_model_stopped: "Roomy si è fermato mentre avviava il modello di prova.",
  },
};
