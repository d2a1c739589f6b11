// A real OpenID Connect provider on loopback, where any login is a verified address.
// Usage: node provider.js PORT CLIENT SECRET REDIRECT_URI
// It stays at version 8, the last that runs on Debian 12's Node 18.
import Provider from "oidc-provider";

const [port, client_id, client_secret, redirect] = process.argv.slice(2);
const provider = new Provider(`http://127.0.0.1:${port}`, {
  clients: [{ client_id, client_secret, redirect_uris: [redirect] }],
  claims: { email: ["email", "email_verified"] },
  pkce: { required: () => true },
  findAccount: (_, login) => ({
    accountId: login,
    claims: () => ({ sub: login, email: login, email_verified: true }),
  }),
});

provider.listen(Number(port), "127.0.0.1", () => console.log("listening"));
