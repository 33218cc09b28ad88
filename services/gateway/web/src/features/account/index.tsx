import { Armchair, KeyRound, ShieldCheck, Users } from "lucide-react";
import { strings } from "@/i18n";
import type { Feature } from "@/shell";

const t = strings({
  en: { workspace: "Workspace", members: "Members", tokens: "API tokens", operators: "People" },
  it: { workspace: "Spazio di lavoro", members: "Membri", tokens: "Token API", operators: "Persone" },
});

export default {
  publicRoutes: [
    { path: "sign-in", page: () => import("./SignIn") },
    { path: "invitation", page: () => import("./Invitation") },
  ],
  settings: [
    { id: "workspace", label: t.workspace, icon: Armchair, order: 20, page: () => import("./Workspace") },
    {
      id: "members",
      label: t.members,
      icon: Users,
      order: 21,
      when: (session) => !session.personal,
      page: () => import("./Members"),
    },
    { id: "tokens", label: t.tokens, icon: KeyRound, order: 70, page: () => import("./Tokens") },
    {
      id: "people",
      label: t.operators,
      icon: ShieldCheck,
      order: 90,
      when: (session) => session.operator && !session.personal,
      page: () => import("./People"),
    },
  ],
  slots: {
    "shell.bar": { when: (session) => session.workspaces.length > 1, component: () => import("./Switcher") },
    "account.menu": { when: (session) => !session.personal, order: 90, component: () => import("./SignOut") },
  },
  problems: {
    it: {
      invitation_not_found: "Questo invito è già stato usato, è stato ritirato o è scaduto. Chiedine un altro.",
      last_owner: "Uno spazio di lavoro deve avere un proprietario. Nominane prima un altro, oppure cancellalo.",
      member_not_found: "Questa persona non fa più parte dello spazio di lavoro.",
      oidc_unavailable: "Il servizio di accesso non risponde. Riprova tra poco.",
      own_operator_role: "Il tuo ruolo di gestore può togliertelo solo un altro gestore, così ne resta sempre uno.",
      sign_in_required: "Un token API vale solo per il lavoro in uno spazio. Per fare questo, accedi.",
      token_not_found: "Questo token non esiste più.",
      too_many_invitations: "Ci sono troppi inviti aperti. Ritirane qualcuno.",
      too_many_requests: "Questo spazio di lavoro ha troppe richieste aperte. Riprova tra poco.",
      too_many_tokens: "Hai troppi token. Revocane prima uno.",
      too_many_workspaces: "Hai raggiunto il numero massimo di spazi di lavoro. Chiedi a chi gestisce Roomy.",
      user_not_found: "Questa persona non ha più un account.",
      workspace_not_found: "Questo spazio di lavoro non esiste più, o non ne fai più parte.",
      wrong_name: "Scrivi il nome esatto dello spazio di lavoro per cancellarlo.",
    },
  },
} satisfies Feature;
