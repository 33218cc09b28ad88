import { lazy, type ComponentType } from "react";
import type { Session } from "@/api/session";
import type { Feature, Lazy, Placed } from "./feature";

const features: Feature[] = [];

export const register = (found: Feature[]) => void features.push(...found);

export const collect = <T>(pick: (feature: Feature) => T | T[] | undefined): T[] =>
  features.flatMap((feature) => pick(feature) ?? []);

export const offered = <T extends Placed>(entries: T[], session: Session): T[] =>
  entries.filter((entry) => entry.when?.(session) ?? true).sort((a, b) => (a.order ?? 50) - (b.order ?? 50));

const components = new WeakMap<object, unknown>();

/** The same component for the same loader, so that it keeps its state between renders. */
export function componentOf<Props>(load: Lazy<Props>): ComponentType<Props> {
  if (!components.has(load)) components.set(load, lazy(load));
  return components.get(load) as ComponentType<Props>;
}
