import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useSearchParams } from "react-router";
import { errorText, hasCode } from "@/api/problems";
import { Button, Loaded, Notice, TextField } from "@/ui";
import { auth, startAfresh, useMethods, useProviderSignIn } from "./auth";
import { Doorway } from "./parts";
import { t } from "./strings";

function TokenForm({ primary }: { primary?: boolean }) {
  const [token, setToken] = useState("");
  const signIn = useMutation({
    mutationFn: () => auth("token", { token }),
    onSuccess: startAfresh,
    meta: { inline: true },
  });
  const error = hasCode(signIn.error, "not_signed_in") ? t.badToken : signIn.error && errorText(signIn.error);
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        signIn.mutate();
      }}
    >
      <TextField
        label={t.token}
        type="password"
        autoComplete="current-password"
        required
        value={token}
        onChange={(event) => setToken(event.target.value)}
        error={error ?? undefined}
      />
      <Button type="submit" variant={primary ? "primary" : undefined} busy={signIn.isPending}>
        {t.signIn}
      </Button>
    </form>
  );
}

export default function SignIn() {
  const refusal = useSearchParams()[0].get("error");
  const methods = useMethods();
  const provider = useProviderSignIn();
  return (
    <Doorway title={t.welcome}>
      <p className="muted">{methods.data?.personal ? t.useLink : t.tagline}</p>
      {refusal && <Notice tone="warn">{Object.hasOwn(t.refusals, refusal) ? t.refusals[refusal] : t.failed}</Notice>}
      <Loaded query={methods}>
        {({ oidc }) =>
          oidc ? (
            <>
              <Button variant="primary" busy={provider.isPending} onClick={() => provider.mutate()}>
                {t.signIn}
              </Button>
              <details>
                <summary className="muted small">{t.useToken}</summary>
                <TokenForm />
              </details>
            </>
          ) : (
            <TokenForm primary />
          )
        }
      </Loaded>
    </Doorway>
  );
}
