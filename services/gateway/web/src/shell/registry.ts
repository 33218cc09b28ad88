import type { Session } from "@/api/session";
import type { Feature, Placed } from "./feature";

const features: Feature[] = [];

export const register = (found: Feature[]) => void features.push(...found);

export const collect = <T>(pick: (feature: Feature) => T | T[] | undefined): T[] =>
  features.flatMap((feature) => pick(feature) ?? []);

export const offered = <T extends Placed>(entries: T[], session: Session): T[] =>
  entries.filter((entry) => entry.when?.(session) ?? true).sort((a, b) => (a.order ?? 50) - (b.order ?? 50));
