import { createContext, use } from "react";

import { api, dataOf, exchange, isRefusal, openApi, refusals } from "../api/client";
import { changeCredentials, type Credentials, readCredentials } from "../api/credentials";
import { Problem, toProblem } from "../api/problem";
import type { Me, Settings, SignInMethods } from "../api/types";
import { keep } from "../lib/kept";
import { sqlChoice } from "../lib/preferences";
import { navigate, route } from "../lib/route";
import { Store, useStore } from "../lib/store";

export interface Account {
  me: Me;
  settings: Settings;
  methods: SignInMethods;
}

type Entry =
  | { state: "checking" }
  | { state: "unreachable"; problem: Problem }
  | { state: "out"; methods: SignInMethods; reason?: string }
  | ({ state: "in" } & Account);

const ENDED = "Your sign-in has ended. What you typed is kept.";
const STALE_LINK = "That link no longer works. askdb prints a new one each time it starts.";
const PROVIDER_FAILED = "Signing in failed. Try again, or ask whoever runs askdb to check its log.";
const PROVIDER_ERRORS = new Map([
  ["denied", "Signing in was cancelled."],
  ["expired", "Signing in took too long. Try again."],
  ["not_allowed", "That account may not use this askdb. Whoever runs it can add you."],
]);

export const entry = new Store<Entry>({ state: "checking" });
const otherTabs = new BroadcastChannel("sign-in");

/** Nothing that one person read or typed may be left for the next. */
function startAfresh() {
  sessionStorage.clear();
  location.replace("/");
}

async function enter(reason?: string) {
  const methods = await dataOf(openApi.GET("/api/v1/auth/methods"));
  if (methods.mode !== "none" && !(await readCredentials())) {
    entry.set({ state: "out", methods, reason });
    return;
  }
  try {
    const [me, settings] = await Promise.all([
      dataOf(api.GET("/api/v1/me")),
      dataOf(api.GET("/api/v1/settings")),
    ]);
    if ((sessionStorage.getItem("user") ?? me.user) !== me.user) {
      startAfresh();
      return;
    }
    keep(sessionStorage, "user", me.user);
    entry.set({ state: "in", me, settings, methods });
  } catch (error) {
    if (!isRefusal(error)) throw error;
    entry.set({ state: "out", methods, reason: reason ?? ENDED });
  }
}

async function adopt(credentials: Credentials) {
  await changeCredentials(() => credentials);
  otherTabs.postMessage("in");
}

/** A token is tried first, so that an old link does not replace one that works. */
async function tryToken(token: string): Promise<Credentials> {
  const hint = "Use the link that askdb printed when it last started.";
  const refused = new Problem({ code: "refused", message: "that token does not work", hint }, 401);
  if (!/^[ -~]+$/.test(token)) throw refused;
  await openApi
    .GET("/api/v1/me", { headers: { Authorization: `Bearer ${token}` } })
    .catch((error: unknown) => Promise.reject(isRefusal(error) ? refused : toProblem(error)));
  return { access: token };
}

/** Gives the reason, if the link that opened the page does not sign in. */
async function followLink(link: URLSearchParams) {
  const token = link.get("token");
  const refresh = link.get("refresh_token");
  const failure = link.get("sign_in_error");
  try {
    if (token) await adopt(await tryToken(token));
    if (refresh) await adopt(await exchange(refresh));
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return token ? STALE_LINK : PROVIDER_FAILED;
  }
  return failure === null ? undefined : (PROVIDER_ERRORS.get(failure) ?? PROVIDER_FAILED);
}

let unusedLink = new URLSearchParams();

export function checkEntry() {
  if (location.hash) {
    // A token may hold a plus sign, which is no space here.
    unusedLink = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B"));
    history.replaceState(null, "", location.pathname);
  }
  followLink(unusedLink)
    .then((reason) => {
      unusedLink = new URLSearchParams();
      return enter(reason);
    })
    .catch((error: unknown) => {
      if (entry.get().state !== "in")
        entry.set({ state: "unreachable", problem: toProblem(error) });
    });
}

export async function signIn(credentials: Credentials) {
  await adopt(credentials);
  await enter();
}

export const signInWithToken = async (token: string) => signIn(await tryToken(token));

export function leaveForProvider() {
  keep(sessionStorage, "return to", route.get());
  location.assign("/api/v1/auth/google/login");
}

export async function signOut() {
  const refresh_token = (await readCredentials())?.refresh;
  if (refresh_token) {
    await openApi
      .POST("/api/v1/auth/signout", { body: { refresh_token } })
      .catch((error: unknown) => {
        if (!isRefusal(error)) throw error;
      });
  }
  await changeCredentials(() => undefined);
  otherTabs.postMessage("out");
  startAfresh();
}

export function watchEntry() {
  otherTabs.onmessage = ({ data }) => (data === "out" ? startAfresh() : checkEntry());
  addEventListener("hashchange", checkEntry);
  refusals.subscribe(() => {
    const now = entry.get();
    if (now.state === "in") entry.set({ state: "out", methods: now.methods, reason: ENDED });
  });
  checkEntry();

  const left = sessionStorage.getItem("return to");
  keep(sessionStorage, "return to", null);
  if (left !== null) navigate(left);
}

export const AccountContext = createContext<Account | null>(null);

export function useAccount() {
  const account = use(AccountContext);
  if (!account) throw new Error("nobody is signed in");
  return account;
}

/** The reader's own choice, or else the operator's. */
export function useShowsSql() {
  const { settings } = useAccount();
  const choice = useStore(sqlChoice);
  return choice === null ? settings.show_sql : choice === "shown";
}
