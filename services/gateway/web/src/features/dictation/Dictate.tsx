import { useMutation } from "@tanstack/react-query";
import { Mic, RotateCw, Square, X } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import { upload, type Schemas } from "@/api/client";
import { useModelInUse } from "@/api/model";
import { strings } from "@/i18n";
import { Button, IconButton, toast } from "@/ui";
import { record, type Recording } from "./recording";

const t = strings({
  en: {
    dictate: "Dictate",
    finish: "Finish dictating",
    discard: "Discard the recording",
    again: "Send the recording again",
    silence: "No words were heard.",
    noMicrophone: "Roomy cannot use a microphone. Check that there is one, and that the browser allows it.",
  },
  it: {
    dictate: "Detta",
    finish: "Termina la dettatura",
    discard: "Scarta la registrazione",
    again: "Invia di nuovo la registrazione",
    silence: "Non si è sentita nessuna parola.",
    noMicrophone: "Roomy non può usare un microfono. Controlla che ci sia, e che il browser lo consenta.",
  },
});

function Microphone({ insert }: { insert: (text: string) => void }) {
  const [listening, setListening] = useState(false);
  const [recording, setRecording] = useState<Recording | null>(null);
  const send = useMutation({
    mutationFn: (file: File) => upload<Schemas["Transcription"]>("/api/v1/transcriptions", file),
  });
  const transcribe = (file: File) =>
    send.mutate(file, { onSuccess: ({ text }) => (text ? insert(text) : toast(t.silence)) });
  const onRecorded = useEffectEvent(transcribe);

  // The microphone is open for as long as this effect lasts, so leaving the page closes it and sends nothing.
  useEffect(() => {
    if (!listening) return;
    let wanted = true;
    const started = record();
    started
      .then(async (made) => {
        if (wanted) setRecording(made);
        const file = await made.file;
        if (wanted) onRecorded(file);
      })
      .catch(() => toast(t.noMicrophone, true))
      .finally(() => wanted && setListening(false));
    return () => {
      wanted = false;
      setRecording(null);
      started.then((made) => made.stop()).catch(() => undefined);
    };
  }, [listening]);

  if (recording) {
    return (
      <>
        <Button small aria-pressed icon={Square} onClick={recording.stop}>
          {t.finish}
        </Button>
        <IconButton small icon={X} label={t.discard} onClick={() => setListening(false)} />
      </>
    );
  }
  return (
    <>
      <IconButton
        small
        icon={Mic}
        label={t.dictate}
        busy={listening || send.isPending}
        onClick={() => setListening(true)}
      />
      {send.isError && <IconButton small icon={RotateCw} label={t.again} onClick={() => transcribe(send.variables)} />}
    </>
  );
}

export default function Dictate({ insert }: { insert: (text: string) => void }) {
  return useModelInUse()?.dictation && <Microphone insert={insert} />;
}
