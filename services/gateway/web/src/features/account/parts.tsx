import { Copy } from "lucide-react";
import type { ReactNode } from "react";
import { common } from "@/i18n";
import { Button, copyText, Dialog, TextField } from "@/ui";
import { useTitle } from "@/ui/Page";
import "./account.css";

/** The frame of a page that comes before sign-in. */
export function Doorway({ title, children }: { title: string; children: ReactNode }) {
  useTitle(title);
  return (
    <main className="account-doorway">
      <div className="stack">
        <img src="/icon.svg" alt="" width={48} height={48} />
        <h1>{title}</h1>
        {children}
      </div>
    </main>
  );
}

export function Entry({ title, detail, children }: { title: ReactNode; detail?: ReactNode; children?: ReactNode }) {
  return (
    <li className="row wrap account-entry">
      <div className="grow">
        <div className="row wrap">{title}</div>
        <div className="muted small">{detail}</div>
      </div>
      <div className="row">{children}</div>
    </li>
  );
}

export const Entries = ({ children }: { children: ReactNode }) => (
  <ul className="card plain-list account-entries">{children}</ul>
);

export function ShownOnce(props: { title: string; hint: string; secret: string; onClose: () => void }) {
  const { title, hint, secret, onClose } = props;
  const actions = (
    <>
      <Button onClick={onClose}>{common.close}</Button>
      <Button variant="primary" icon={Copy} onClick={() => copyText(secret)}>
        {common.copy}
      </Button>
    </>
  );
  return (
    <Dialog title={title} onClose={onClose} actions={actions}>
      <TextField label={title} hideLabel hint={hint} value={secret} readOnly onFocus={(e) => e.target.select()} />
    </Dialog>
  );
}
