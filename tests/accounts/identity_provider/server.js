// A real OpenID provider on loopback. Any name signs in, as NAME@example.org; only "unverified" has an unconfirmed address.
// Its pages are plain ones, because the package's own load a font from the internet.
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";

const [port, redirectUri] = process.argv.slice(2);

const provider = new Provider(`http://127.0.0.1:${port}`, {
  clients: [
    {
      client_id: "roomy",
      client_secret: "client-secret",
      redirect_uris: [redirectUri],
    },
  ],
  pkce: { required: () => true },
  claims: { email: ["email", "email_verified"], profile: ["name"] },
  features: { devInteractions: { enabled: false } },
  renderError: (context, error) => void (context.body = error),
  findAccount: (_, accountId) => ({
    accountId,
    claims: () => ({
      sub: accountId,
      name: accountId,
      email: `${accountId}@example.org`,
      email_verified: accountId !== "unverified",
    }),
  }),
});
const protocol = provider.callback();

createServer(async (request, response) => {
  if (!request.url.startsWith("/interaction/"))
    return protocol(request, response);
  if (request.method === "GET") {
    response.setHeader("Content-Type", "text/html");
    return response.end(
      '<form method="post"><input name="login" aria-label="Login"><button>Continue</button></form>',
    );
  }
  const accountId = new URLSearchParams(await text(request)).get("login");
  const grant = new provider.Grant({ accountId, clientId: "roomy" });
  grant.addOIDCScope("openid email profile");
  await provider.interactionFinished(request, response, {
    login: { accountId },
    consent: { grantId: await grant.save() },
  });
}).listen(port, "127.0.0.1");
