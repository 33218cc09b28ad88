import { useMutation, useQuery } from "@tanstack/react-query";
import { useLocation } from "react-router";
import { api, unwrap } from "@/api/client";
import { sessionQuery } from "@/api/session";
import { Button, ErrorNotice, Loaded, Loading, TextField } from "@/ui";
import { auth, enterWorkspace, startAfresh, useMethods, useProviderSignIn } from "./auth";
import { Doorway, ShownOnce } from "./parts";
import { t } from "./strings";

function Accept({ token }: { token: string }) {
  const session = useQuery(sessionQuery);
  const methods = useMethods();
  const provider = useProviderSignIn(token);
  const accept = useMutation({
    mutationFn: async () =>
      enterWorkspace((await unwrap(api.POST("/api/v1/invitations/accept", { body: { token } }))).id),
  });
  const join = useMutation({ mutationFn: (name: string) => auth<{ token: string }>("join", { token, name }) });
  if (join.data)
    return <ShownOnce title={t.signInToken} hint={t.keepSignInToken} secret={join.data.token} onClose={startAfresh} />;
  if (!session.isFetched) return <Loading />;
  if (session.data && !session.data.confined)
    return (
      <Button variant="primary" busy={accept.isPending} onClick={() => accept.mutate()}>
        {t.joinAs(session.data.user.name)}
      </Button>
    );
  return (
    <Loaded query={methods}>
      {({ oidc }) =>
        oidc ? (
          <Button variant="primary" busy={provider.isPending} onClick={() => provider.mutate()}>
            {t.signInToJoin}
          </Button>
        ) : (
          <form className="stack" action={(form) => join.mutate(String(form.get("name")))}>
            <TextField label={t.yourName} name="name" autoComplete="name" maxLength={100} required />
            <Button type="submit" variant="primary" busy={join.isPending}>
              {t.join}
            </Button>
          </form>
        )
      }
    </Loaded>
  );
}

export default function Invitation() {
  const token = useLocation().hash.slice(1);
  const offer = useQuery({
    queryKey: ["invitation", token],
    queryFn: () => auth<{ workspace: string; role: string }>("invitation", { token }),
    staleTime: Infinity,
  });
  return (
    <Doorway title={t.invitation}>
      <ErrorNotice error={offer.error} />
      {offer.data && (
        <>
          <p className="muted">{t.invited(offer.data.workspace, offer.data.role === "owner")}</p>
          <Accept token={token} />
        </>
      )}
    </Doorway>
  );
}
