/** A place in a scene's plain text, in code points. */
export interface Place {
  sceneId: string;
  start?: number;
  end?: number;
}

/** What Chat should attach to the next question. Pass it as the `state` of a navigation to `links.chat`. */
export interface AskAbout {
  sceneId: string;
  selection?: string;
}

/** The addresses by which features reach each other. */
export const links = {
  library: "/library",
  settings: (section: string) => `/settings/${section}`,
  novel: (novelId: string, rest = "") => `/novels/${novelId}/${rest}`,
  chat: (novelId: string, conversationId = "") => links.novel(novelId, `chat/${conversationId}`),
  scene: (novelId: string, { sceneId, start, end }: Place) =>
    links.novel(novelId, `manuscript/${sceneId}${start === undefined ? "" : `?start=${start}&end=${end ?? start}`}`),
};
