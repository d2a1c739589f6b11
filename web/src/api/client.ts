import createClient from "openapi-fetch";

import { Store } from "../lib/store";
import { changeCredentials, type Credentials, readCredentials } from "./credentials";
import { Problem, problemOf, unreachable } from "./problem";
import type { paths } from "./schema";
import type { Tokens } from "./types";

/** After this, the tab that claimed a refresh token is taken to have closed. */
const CLAIM_MS = 20_000;
const CLAIM_POLL_MS = 100;

/** Counts the requests that were refused for want of a sign-in. */
export const refusals = new Store(0);

async function send(request: Request) {
  const response = await fetch(request).catch((error: unknown) => {
    throw request.signal.aborted ? error : unreachable();
  });
  if (!response.ok) throw await problemOf(response);
  return response;
}

/** For the routes that sign in. Both clients throw a Problem where a request fails. */
export const openApi = createClient<paths>({ fetch: send });
export const api = createClient<paths>({ fetch: sendSignedIn });

export async function dataOf<T>(reply: Promise<{ data?: T }>) {
  return (await reply).data as NonNullable<T>;
}

export const isRefusal = (error: unknown) => error instanceof Problem && error.status === 401;

export const credentialsOf = (tokens: Tokens): Credentials => ({
  access: tokens.access_token,
  refresh: tokens.refresh_token,
});

export const exchange = async (refresh_token: string) =>
  credentialsOf(await dataOf(openApi.POST("/api/v1/auth/refresh", { body: { refresh_token } })));

async function spend(refresh: string) {
  const replace = (next: (old: Credentials) => Credentials | undefined) =>
    changeCredentials((old) => (old?.refresh === refresh ? next(old) : old));
  try {
    const fresh = await exchange(refresh);
    await replace(() => fresh);
  } catch (error) {
    await replace((old) => (isRefusal(error) ? undefined : { access: old.access, refresh }));
    if (!isRefusal(error)) throw error;
  }
}

/** A refresh token works once, so one request of one tab claims it, and the others wait. */
async function renew(stale: Credentials) {
  for (;;) {
    const now = Date.now();
    const isFree = (held: Credentials) =>
      held.access === stale.access && Math.abs(now - (held.claimedAt ?? 0)) > CLAIM_MS;
    const held = await changeCredentials((old) =>
      old?.refresh && isFree(old) ? { ...old, claimedAt: now } : old,
    );
    if (held?.access !== stale.access) return held;
    if (!held.refresh) return undefined;
    if (isFree(held)) return spend(held.refresh).then(readCredentials);
    await new Promise((resume) => setTimeout(resume, CLAIM_POLL_MS));
  }
}

function sendAs(credentials: Credentials | undefined, request: Request) {
  const copy = request.clone();
  if (credentials) copy.headers.set("Authorization", `Bearer ${credentials.access}`);
  return send(copy);
}

async function sendSignedIn(request: Request) {
  const credentials = await readCredentials();
  try {
    return await sendAs(credentials, request).catch(async (error: unknown) => {
      const fresh = isRefusal(error) && credentials && (await renew(credentials));
      if (!fresh) throw error;
      return sendAs(fresh, request);
    });
  } catch (error) {
    if (isRefusal(error)) refusals.update((count) => count + 1);
    throw error;
  }
}
