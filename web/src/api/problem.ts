import type { Failure } from "./types";

/** Anything that went wrong, with a cause and a remedy to show. */
export class Problem extends Error implements Failure {
  readonly code: string;
  readonly hint: string;

  constructor(
    failure: Failure,
    readonly status = 0,
  ) {
    super(failure.message);
    this.code = failure.code;
    this.hint = failure.hint;
  }
}

export const unreachable = () =>
  new Problem({
    code: "unreachable",
    message: "could not reach askdb",
    hint: "Check your connection, and that the server is still running.",
  });

export const dropped = () =>
  new Problem({
    code: "dropped",
    message: "the connection to askdb was lost",
    hint: "Nothing was changed, so it is safe to try again.",
  });

/** A proxy's error page has none of askdb's fields. */
export async function problemOf(response: Response) {
  const body = (await response.json().catch(() => null)) as { error?: Partial<Failure> } | null;
  const wait = response.headers.get("Retry-After");
  const {
    code = "failed",
    message = `the server replied with status ${response.status}`,
    hint = "Try again in a moment.",
  } = body?.error ?? {};
  const remedy = wait && response.status === 429 ? `Try again in ${wait} s.` : hint;
  return new Problem({ code, message, hint: remedy }, response.status);
}

export const toProblem = (error: unknown) =>
  error instanceof Problem
    ? error
    : new Problem({
        code: "failed",
        message: error instanceof Error ? error.message : String(error),
        hint: "Try again, or reload the page.",
      });
