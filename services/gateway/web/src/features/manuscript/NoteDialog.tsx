import type { Editor } from "@tiptap/core";
import { NodeSelection } from "@tiptap/pm/state";
import { common } from "@/i18n";
import { Button, FormDialog, TextArea } from "@/ui";
import { t } from "./strings";

export const selectedNote = ({ state: { selection } }: Editor): string | undefined =>
  selection instanceof NodeSelection ? selection.node.attrs.note : undefined;

/** Edits the selected footnote, or adds one after the selection. */
export function NoteDialog({ editor, onClose }: { editor: Editor; onClose: () => void }) {
  const existing = selectedNote(editor);
  function set(note: string) {
    const { from, to } = editor.state.selection;
    const range = { from: existing ? from : to, to };
    const chain = editor.chain().focus();
    (note ? chain.insertContentAt(range, { type: "note", attrs: { note } }) : chain.deleteRange(range)).run();
    onClose();
  }
  return (
    <FormDialog
      title={t.footnote}
      actions={existing && <Button onClick={() => set("")}>{common.delete}</Button>}
      onClose={onClose}
      onSubmit={(form) => set(`${form.get("note")}`.trim())}
    >
      <TextArea name="note" label={t.footnote} hideLabel rows={4} defaultValue={existing} />
    </FormDialog>
  );
}
