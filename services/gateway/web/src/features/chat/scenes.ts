import { chapterLabel, chapterOfScene, type Chapter, type Novel } from "@/api/novels";
import type { Place } from "@/shell";
import { toUtf16 } from "@/text";
import { t } from "./strings";

export interface Passage extends Place {
  /** How the passage began when it was cited. */
  excerpt?: string;
}

/** Where a passage is now, if the scene has been edited since. One that is gone marks nothing, rather than other words. */
export function relocate(passage: Passage, text: string): Passage {
  const { sceneId, start = 0, end = 0, excerpt } = passage;
  if (!excerpt || text.startsWith(excerpt, toUtf16(text, start))) return passage;
  const at = text.indexOf(excerpt);
  const moved = [...text.slice(0, at)].length;
  return at < 0 ? { sceneId } : { sceneId, start: moved, end: moved + end - start };
}

export function sceneName(chapter: Chapter, sceneId: string): string {
  const at = chapter.scenes.findIndex(({ id }) => id === sceneId);
  const own = chapter.scenes[at]?.title || (chapter.scenes.length > 1 && t.sceneNumber(at + 1));
  return [chapterLabel(chapter), own].filter(Boolean).join(", ");
}

export function placeName(novel: Novel, sceneId: string): string {
  const chapter = chapterOfScene(novel, sceneId);
  return chapter ? sceneName(chapter, sceneId) : t.sceneGone;
}

export const readable = (novel: Novel) => novel.chapters.filter(({ kind }) => kind !== "matter");

export function selectedIn(element: HTMLElement | null): string {
  const selection = getSelection();
  const inside = selection && element?.contains(selection.anchorNode) && element.contains(selection.focusNode);
  return inside ? selection.toString().trim() : "";
}
