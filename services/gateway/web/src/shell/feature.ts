import type { LucideIcon } from "lucide-react";
import type { ComponentType } from "react";
import type { ProblemTexts } from "@/api/problems";
import type { Session } from "@/api/session";

export type Lazy<Props = object> = () => Promise<{ default: ComponentType<Props> }>;

/** Each place where another feature can add something, with the props that it gets there. */
export interface Slots {
  /** The top bar, beside the settings menu. */
  "shell.bar": object;
  /** Under the top bar, on every page. */
  "shell.banner": object;
  /** `<MenuItem>`s at the end of the settings menu. */
  "account.menu": object;
  /** Other ways to begin, beside "Start an empty novel". */
  "library.actions": object;
  /** `<Section>`s on a novel's details page. */
  "novel.details": { novelId: string };
  /** Above the chat box, in a conversation that has no question yet. */
  "chat.opening": { novelId: string };
  /** Small buttons in the chat box. */
  "chat.composer": { novelId: string; insert: (text: string) => void };
  /** Small buttons under an answer. `selection()` is the part of it that the author has selected, or "". */
  "chat.answer": { novelId: string; conversationId: string; messageId: string; text: string; selection: () => string };
  /** Small buttons in a conversation's header. */
  "chat.conversation": { novelId: string; conversationId: string };
}

export interface Placed {
  /** Lowest first; 50 if absent. */
  order?: number;
  when?: (session: Session) => boolean;
}

export interface Route {
  path: string;
  page: Lazy;
}

export interface NavEntry extends Placed {
  /** "novel" is the main tabs, with `to` under the novel's address; "menu" is the settings menu. */
  place: "novel" | "menu";
  to: string;
  label: string;
  icon: LucideIcon;
}

export interface SettingsSection extends Placed {
  /** Its address is /settings/ID. */
  id: string;
  label: string;
  icon: LucideIcon;
  page: Lazy;
}

export interface Feature {
  /** Under /novels/:novelId/, where `useNovel()` works. */
  novelRoutes?: Route[];
  routes?: Route[];
  /** Drawn without a session, and without the shell. */
  publicRoutes?: Route[];
  nav?: NavEntry[];
  settings?: SettingsSection[];
  slots?: { [Name in keyof Slots]?: Placed & { component: Lazy<Slots[Name]> } };
  problems?: ProblemTexts;
}
