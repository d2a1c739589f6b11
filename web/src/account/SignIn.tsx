import type { ReactNode } from "react";

import type { SignInMethods } from "../api/types";
import { Button } from "../ui/Button";
import { Fold } from "../ui/Fold";
import { Logo } from "../ui/Logo";
import { Note } from "../ui/Note";
import { leaveForProvider } from "./account";
import { MailForm } from "./MailForm";
import { TokenForm } from "./TokenForm";

export function Doorway({ title, children }: { title: string; children: ReactNode }) {
  return (
    <main className="mx-auto flex max-w-sm flex-col gap-5 px-5 pt-[16dvh] pb-8">
      <Logo />
      <h1 className="mt-3 text-2xl font-semibold tracking-tight">{title}</h1>
      {children}
    </main>
  );
}

export function SignIn({ methods, reason }: { methods: SignInMethods; reason?: string }) {
  return (
    <Doorway title="Sign in">
      {reason && <Note tone="error">{reason}</Note>}
      {methods.provider && (
        <Button onClick={leaveForProvider}>Continue with {methods.provider}</Button>
      )}
      {methods.provider && methods.mail && (
        <div className="flex items-center gap-3 caption before:flex-1 before:border-t before:border-line after:flex-1 after:border-t after:border-line">
          or
        </div>
      )}
      {methods.mail && <MailForm />}
      {methods.mode === "team" ? (
        <Fold summary="Use the operator's token">
          <div className="pt-3">
            <TokenForm />
          </div>
        </Fold>
      ) : (
        <>
          <p className="text-soft">
            Open the link that askdb printed when it started, or paste it here.
          </p>
          <TokenForm />
        </>
      )}
    </Doorway>
  );
}
