import { strings } from "@/i18n";

export const t = strings({
  en: {
    exportTitle: "Take your work with you",
    exportLead:
      "One file with your novels and their versions, the World, conversations, editorial work and reviews. It opens in any Roomy, and holds no keys or credits.",
    what: "What to export",
    everything: "The whole workspace",
    download: "Download the archive",
    importTitle: "Bring work in",
    importLead: "An archive is added to this workspace. Nothing that is already here is changed.",
    fromArchive: "Open a Roomy archive",
    drop: "Drop an archive here, or choose one",
    dropHint: "A .roomy.zip file",
    sending: (name: string) => `Sending ${name}`,
    checking: (name: string) => `Checking and adding ${name}`,
    noNovels: "The archive holds no novel.",
    added: "Imported.",
    copied: "Imported as a copy. The one you already had is different, and stays as it is.",
    unchanged: "Already here, exactly as in the archive.",
    skipped: (ids: string) => `These specialists were not imported, because you have your own or no room: ${ids}.`,
    notConfirmed:
      "Your work is saved on this computer, but its cloud copy is not up to date. Roomy keeps trying, and you can go on writing.",
    diverged:
      "Your work is saved on this computer, but not in the cloud: the copy there comes from another Roomy, and is left as it is.",
    details: "Details",
  },
  it: {
    exportTitle: "Porta con te il tuo lavoro",
    exportLead:
      "Un solo file con i romanzi e le loro versioni, il Mondo, le conversazioni, il lavoro editoriale e le revisioni. Si apre in qualsiasi Roomy e non contiene chiavi né crediti.",
    what: "Cosa esportare",
    everything: "Tutto lo spazio di lavoro",
    download: "Scarica l’archivio",
    importTitle: "Importa un archivio",
    importLead: "L’archivio si aggiunge a questo spazio di lavoro. Ciò che c’è già non cambia.",
    fromArchive: "Apri un archivio di Roomy",
    drop: "Trascina qui un archivio, o scegline uno",
    dropHint: "Un file .roomy.zip",
    sending: (name: string) => `Invio di ${name}`,
    checking: (name: string) => `Controllo e aggiunta di ${name}`,
    noNovels: "L’archivio non contiene romanzi.",
    added: "Importato.",
    copied: "Importato come copia. Quello che avevi già è diverso e resta com’è.",
    unchanged: "C’era già, identico a quello dell’archivio.",
    skipped: (ids: string) =>
      `Questi specialisti non sono stati importati, perché hai già i tuoi o non c’è posto: ${ids}.`,
    notConfirmed:
      "Il tuo lavoro è salvato su questo computer, ma la copia nel cloud non è aggiornata. Roomy continua a provare, e tu puoi continuare a scrivere.",
    diverged:
      "Il tuo lavoro è salvato su questo computer, ma non nel cloud: la copia che si trova lì viene da un altro Roomy e resta com’è.",
    details: "Dettagli",
  },
});
