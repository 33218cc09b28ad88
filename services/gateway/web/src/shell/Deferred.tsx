import { createElement, useEffect, useState, type ComponentType, type ReactNode } from "react";
import type { Lazy } from "./feature";

const arrived = new WeakMap<Lazy, ComponentType>();

/** Draws a component as soon as its code arrives. React's own `lazy` would hold it back for up to 300 ms. */
export function Deferred({ load, props, meanwhile }: { load: Lazy; props: object; meanwhile?: ReactNode }) {
  const [, redraw] = useState<object>();
  const component = arrived.get(load);
  useEffect(() => {
    if (component) return;
    load().then(
      (module) => {
        arrived.set(load, module.default);
        redraw({});
      },
      (error) =>
        redraw(() => {
          throw error; // to the nearest error boundary
        }),
    );
  }, [load, component]);
  return component ? createElement(component, props) : meanwhile;
}
