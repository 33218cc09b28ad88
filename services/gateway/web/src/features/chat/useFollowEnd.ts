import { useLayoutEffect, useRef, useState } from "react";

const NEAR_PX = 48;

/** A ref for something that has just been unfolded. */
export const reveal = (element: HTMLElement | null) => void element?.scrollIntoView({ block: "nearest" });

/** Keeps a scrolling list at its end while it grows, until the reader scrolls up. */
export function useFollowEnd() {
  const scroller = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  const held = useRef<{ element: HTMLElement; top: number; scrollTop: number }>(null);
  const [away, setAway] = useState(false);

  useLayoutEffect(() => {
    const box = scroller.current;
    if (!box?.firstElementChild) return;
    let lastTop = box.scrollTop;
    const onScroll = () => {
      const near = box.scrollHeight - box.scrollTop - box.clientHeight < NEAR_PX;
      if (near || box.scrollTop < lastTop) following.current = near;
      lastTop = box.scrollTop;
      setAway(!following.current);
    };
    const observer = new ResizeObserver(() => {
      if (held.current && held.current.element.offsetTop !== held.current.top) {
        box.scrollTop = held.current.scrollTop + held.current.element.offsetTop - held.current.top;
        held.current = null;
      } else if (following.current) box.scrollTop = box.scrollHeight;
    });
    observer.observe(box);
    observer.observe(box.firstElementChild);
    box.addEventListener("scroll", onScroll, { passive: true });
    return () => {
      observer.disconnect();
      box.removeEventListener("scroll", onScroll);
    };
  }, []);

  return {
    scroller,
    away,
    toEnd() {
      following.current = true;
      scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
    },
    /** For when the reader opens something, and wants to see its beginning. */
    release: () => void (following.current = false),
    /** Call before adding above, so that what is on screen stays there. */
    hold() {
      const element = scroller.current?.querySelector("article");
      if (element) held.current = { element, top: element.offsetTop, scrollTop: scroller.current?.scrollTop ?? 0 };
    },
  };
}
