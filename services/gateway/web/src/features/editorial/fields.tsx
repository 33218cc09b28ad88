import { chapterTitle, useNovel } from "@/api/novels";
import { Select } from "@/ui";

export function ChapterSelect({
  label,
  value,
  onChange,
}: {
  label: string;
  value: string;
  onChange: (id: string) => void;
}) {
  return (
    <Select label={label} value={value} onChange={({ target }) => onChange(target.value)}>
      {useNovel().chapters.map((chapter) => (
        <option key={chapter.id} value={chapter.id}>
          {chapter.number && chapter.title && !/\d/.test(chapter.title) ? `${chapter.number}. ` : ""}
          {chapterTitle(chapter)}
        </option>
      ))}
    </Select>
  );
}
