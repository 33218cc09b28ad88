import { Component, type ReactNode } from "react";
import { useSession } from "@/api/session";
import { Deferred } from "./Deferred";
import type { Lazy, Slots } from "./feature";
import { collect, offered } from "./registry";

/** What one feature adds cannot take down another's page, for instance when a rollout has removed its code. */
class Contained extends Component<{ children: ReactNode }> {
  state = { failed: false };
  static getDerivedStateFromError = () => ({ failed: true });
  render = () => !this.state.failed && this.props.children;
}

export function Slot<Name extends keyof Slots>({ name, ...props }: { name: Name } & Slots[Name]) {
  const entries = offered(
    collect((feature) => feature.slots?.[name as keyof Slots]),
    useSession(),
  );
  return entries.map((entry, index) => (
    <Contained key={index}>
      <Deferred load={entry.component as Lazy} props={props} />
    </Contained>
  ));
}
