import { useEffect, type ReactNode } from "react";
import { cx } from "./Button";

export function useTitle(title: string) {
  useEffect(() => {
    document.title = `${title} · Roomy`;
    return () => void (document.title = "Roomy");
  }, [title]);
}

interface Headed {
  title: string;
  lead?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

function Heading({ as: Tag, title, lead, actions }: Headed & { as: "h1" | "h2" }) {
  return (
    <header className="row between wrap heading">
      <div className="stack tight grow">
        <Tag>{title}</Tag>
        {lead && <p className="muted">{lead}</p>}
      </div>
      {actions && <div className="row wrap">{actions}</div>}
    </header>
  );
}

export function Page({ wide, children, ...heading }: Headed & { wide?: boolean }) {
  useTitle(heading.title);
  return (
    <div className={cx("page", wide && "wide")}>
      <Heading as="h1" {...heading} />
      {children}
    </div>
  );
}

export function Section({ children, ...heading }: Headed) {
  return (
    <section className="stack">
      <Heading as="h2" {...heading} />
      {children}
    </section>
  );
}
