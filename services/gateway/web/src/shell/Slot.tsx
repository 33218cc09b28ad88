import { createElement, Suspense } from "react";
import { useSession } from "@/api/session";
import type { Lazy, Slots } from "./feature";
import { collect, componentOf, offered } from "./registry";

export function Slot<Name extends keyof Slots>({ name, ...props }: { name: Name } & Slots[Name]) {
  const entries = offered(
    collect((feature) => feature.slots?.[name as keyof Slots]),
    useSession(),
  );
  return entries.map((entry, index) => (
    <Suspense key={index}>{createElement(componentOf(entry.component as Lazy), props)}</Suspense>
  ));
}
