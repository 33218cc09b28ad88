import { PenLine } from "lucide-react";
import { useState } from "react";
import type { Slots } from "@/shell/feature";
import { Button, toastError } from "@/ui";
import { StartDialog, type Starting } from "./StartDialog";
import { t } from "./strings";

export default function ToolbarButton({ chapterId, sceneId, prepare }: Slots["manuscript.toolbar"]) {
  const [starting, setStarting] = useState<Starting | null>(null);
  const open = () => prepare().then((saved) => setStarting({ chapterId, sceneId, ...saved }), toastError);
  return (
    <>
      <Button small variant="ghost" icon={PenLine} aria-label={t.title} onClick={open}>
        <span className="desktop-only">{t.assistant}</span>
      </Button>
      {starting && <StartDialog {...starting} onClose={() => setStarting(null)} />}
    </>
  );
}
