import { chapterLabel, useNovel } from "@/api/novels";
import { Select } from "@/ui";
import { readable } from "./scenes";
import { t } from "./strings";

interface Props {
  asOf: string | null;
  /** Absent once the conversation exists, since how far the editor has read cannot change. */
  onAsOf?: (chapterId: string | null) => void;
  onStarter: (text: string) => void;
}

/** What a conversation shows before its first question. */
export function Opening({ asOf, onAsOf, onStarter }: Props) {
  const novel = useNovel();
  return (
    <div className="chat-opening">
      <h2>{novel.title}</h2>
      <p className="prose muted">{asOf ? t.firstReaderHint : novel.words ? t.opening : t.blank}</p>
      <div className="chat-starters">
        {(novel.words ? t.starters : t.blankStarters).map((text) => (
          <button key={text} type="button" onClick={() => onStarter(text)}>
            {text}
          </button>
        ))}
      </div>
      {onAsOf && novel.words > 0 && (
        <Select label={t.readerKnows} value={asOf ?? ""} onChange={(event) => onAsOf(event.target.value || null)}>
          <option value="">{t.wholeNovel}</option>
          <optgroup label={t.firstReader}>
            {readable(novel).map((chapter) => (
              <option key={chapter.id} value={chapter.id}>
                {t.upTo(chapterLabel(chapter))}
              </option>
            ))}
          </optgroup>
        </Select>
      )}
    </div>
  );
}
