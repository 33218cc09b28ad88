/** Saving lives outside React, so that it goes on after the author leaves the chapter or the page. */

import { api, unwrap, type Schemas } from "@/api/client";
import { ApiError, hasCode } from "@/api/problems";
import { createStore } from "@/ui";
import { noteSaved, refreshAll } from "./cache";
import type { Paragraph } from "./prose";
import { t } from "./strings";

const PAUSE_MS = 800;
const LONGEST_MS = 5000;
const RETRY_MS = 4000;
// Browsers let a request outlive its tab only if it is under 64 KB.
const KEEPALIVE_BYTES = 60_000;
const PREFIX = "roomy.unsaved.";
const TAB = Math.random().toString(36).slice(2);

type State = "saved" | "saving" | "failed" | "conflict" | "gone";

interface Backup {
  sceneId: string;
  base: string;
  paragraphs: Paragraph[];
  unconfirmed: number[];
}

const savers = new Map<string, Saver>();
export const unsaved = createStore<Saver[]>([]);

function digest(paragraphs: Paragraph[]) {
  const text = JSON.stringify(paragraphs);
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = (Math.imul(hash, 31) + text.charCodeAt(at)) | 0;
  return hash;
}

/** One scene's text in this tab, and the version that it was written on. */
export class Saver {
  state: State = "saved";
  error: unknown;
  /** The texts of saves that had no reply. Finding one of them on the server is no conflict. */
  unconfirmed: number[] = [];
  /** Set by the editor that shows this scene. */
  show?: (paragraphs: Paragraph[]) => void;
  private readonly replaced = new Set<string>();
  private afterConflict = false;
  private timer?: number;
  private due = Infinity;
  private sending?: Promise<void>;

  constructor(
    readonly novelId: string,
    readonly sceneId: string,
    public base: string,
    public read: () => Paragraph[],
  ) {
    savers.set(sceneId, this);
  }

  get stuck() {
    return this.state === "conflict" || this.state === "gone";
  }

  /** `read` is called only when it is time to save, so a keystroke costs the same in a scene of any length. */
  change(read: () => Paragraph[]) {
    this.read = read;
    if (this.state === "saved") this.become("saving");
    this.due = Math.min(this.due, Date.now() + LONGEST_MS);
    this.saveIn(Math.min(PAUSE_MS, this.due - Date.now()));
  }

  /** Takes the server's text, unless the author has unsaved words or the reply is older than their last save. */
  offer({ version_id, paragraphs }: Schemas["SceneText"]) {
    if (this.state !== "saved" || version_id === this.base || this.replaced.has(version_id)) return;
    this.rebase(version_id);
    this.read = () => paragraphs;
    this.show?.(paragraphs);
  }

  async flush(): Promise<void> {
    clearTimeout(this.timer);
    this.due = Infinity;
    if (this.state === "saved") return;
    this.backUp();
    if (!this.stuck) await (this.sending ??= this.drain().finally(() => (this.sending = undefined)));
  }

  async keepMine() {
    this.rebase((await this.fetch()).version_id);
    this.afterConflict = true;
    this.become("saving");
    await this.flush();
  }

  async takeTheirs() {
    const { read } = this;
    const body = { paragraphs: read() };
    await unwrap(api.POST("/api/v1/novels/{novel_id}/scenes/{scene_id}/versions", { params: this.params, body }));
    const theirs = await this.fetch();
    // Words typed meanwhile are not in the history yet, so the question stays open.
    if (this.read !== read) return;
    this.become("saved");
    this.offer(theirs);
    await refreshAll(this.novelId);
  }

  discard() {
    this.become("saved");
    savers.delete(this.sceneId);
  }

  /** Whether the browser had room for it. */
  backUp() {
    const { sceneId, base, unconfirmed } = this;
    try {
      localStorage.setItem(
        this.key,
        JSON.stringify({ sceneId, base, unconfirmed, paragraphs: this.read() } satisfies Backup),
      );
      return true;
    } catch {
      return false;
    }
  }

  private get key() {
    return `${PREFIX}${this.novelId}.${this.sceneId}.${TAB}`;
  }

  private get params() {
    return { path: { novel_id: this.novelId, scene_id: this.sceneId } };
  }

  private fetch = () => unwrap(api.GET("/api/v1/novels/{novel_id}/scenes/{scene_id}", { params: this.params }));

  private saveIn(ms: number) {
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => void this.flush(), ms);
  }

  private rebase(versionId: string) {
    if (versionId !== this.base) this.replaced.add(this.base);
    this.base = versionId;
    this.unconfirmed = [];
  }

  private become(state: State, error?: unknown) {
    Object.assign(this, { state, error });
    if (state === "saved") localStorage.removeItem(this.key);
    unsaved.set([...savers.values()].filter((saver) => saver.state !== "saved"));
  }

  private async drain() {
    try {
      // Words typed during a save wait for their own pause, unless a flush has asked for them.
      do await this.send();
      while (this.state === "saving" && this.due === Infinity);
    } catch (error) {
      if (hasCode(error, "novel_not_found")) return this.discard();
      const state = hasCode(error, "scene_changed")
        ? "conflict"
        : hasCode(error, "scene_not_found")
          ? "gone"
          : "failed";
      this.become(state, error);
      const refused = error instanceof ApiError && [413, 422].includes(error.status);
      if (state === "failed" && !refused) this.saveIn(RETRY_MS);
      if (state === "gone") void refreshAll(this.novelId);
    }
  }

  private async send() {
    const { read } = this;
    const paragraphs = read();
    const body = { base_version_id: this.base, paragraphs, after_conflict: this.afterConflict };
    const keepalive = new Blob([JSON.stringify(body)]).size < KEEPALIVE_BYTES;
    this.unconfirmed = [...new Set([...this.unconfirmed, digest(paragraphs)])];
    this.backUp();
    try {
      const path = "/api/v1/novels/{novel_id}/scenes/{scene_id}/text";
      const saved = await unwrap(api.PUT(path, { params: this.params, body, keepalive }));
      this.rebase(saved.version_id);
      this.afterConflict = false;
      this.become(this.read === read ? "saved" : "saving");
      noteSaved(this.novelId, this.sceneId, saved, paragraphs);
    } catch (error) {
      if (!hasCode(error, "scene_changed")) throw error;
      const theirs = await this.fetch();
      if (!this.unconfirmed.includes(digest(theirs.paragraphs))) throw error;
      this.rebase(theirs.version_id);
      await this.send();
    }
  }
}

export const saverOf = (novelId: string, scene: Schemas["SceneText"]) =>
  savers.get(scene.id) ?? new Saver(novelId, scene.id, scene.version_id, () => scene.paragraphs);

const flushAll = () => Promise.all(unsaved.get().map((saver) => saver.flush()));

/** Call before anything that works on the saved text. */
export async function saveAll(novelId: string) {
  await flushAll();
  if (unsaved.get().some((saver) => saver.novelId === novelId)) throw new Error(t.saveFirst);
}

/** Takes over what a closed tab could not save. */
export function recover(novelId: string) {
  for (const key of Object.keys(localStorage).filter((each) => each.startsWith(`${PREFIX}${novelId}.`))) {
    const { sceneId, base, paragraphs, unconfirmed } = JSON.parse(localStorage.getItem(key) ?? "") as Backup;
    if (unsaved.get().some((saver) => saver.sceneId === sceneId)) continue;
    const saver = savers.get(sceneId) ?? new Saver(novelId, sceneId, base, () => paragraphs);
    Object.assign(saver, { base, unconfirmed });
    saver.change(() => paragraphs);
    saver.show?.(paragraphs);
    if (saver.backUp()) localStorage.removeItem(key);
    void saver.flush();
  }
}

addEventListener("online", flushAll);
addEventListener("pagehide", flushAll);
document.addEventListener("visibilitychange", flushAll);
addEventListener("beforeunload", (event) => {
  if (unsaved.get().length) event.preventDefault();
  void flushAll();
});
