// Turns a question's events, live or from its trace, into the steps that a person would name.
import type { AskEvent, Progress, Query } from "../api/types";
import { count, sentence } from "../lib/words";

export interface Step {
  kind: "work" | "model" | "tool" | "approval" | "repair";
  label: string;
  /** Milliseconds since the question was sent. A step without an end is under way. */
  start: number;
  end?: number;
  hasFailed?: boolean;
  /** A few words on what came of it. */
  outcome?: string;
  /** Why it failed, or why it was needed. */
  reason?: string;
  reasoning?: string;
  sql?: string;
  progress?: Progress;
}

type EventOf<Type> = Extract<AskEvent, { type: Type }>;

const MODEL = "Asking the model";
const QUERY = "Running the query";
const TOOLS = new Map([
  ["execute_sql", QUERY],
  ["search_schema", "Searching the schema"],
  ["explore_schema", "Looking at the schema"],
  ["check_table_exists", "Checking a table’s name"],
  ["get_sample_rows", "Looking at some rows"],
  ["get_column_stats", "Looking at a column"],
]);

export const closeSteps = (steps: Step[], at: number, hasFailed = false) =>
  steps.map((step) => (step.end === undefined ? { ...step, end: at, hasFailed } : step));

const begin = (steps: Step[], step: Step) => [...closeSteps(steps, step.start), step];

const amend = (steps: Step[], target: Step | undefined, change: Partial<Step>) =>
  steps.map((step) => (step === target ? { ...step, ...change } : step));

const openStep = (steps: Step[]) => (steps.at(-1)?.end === undefined ? steps.at(-1) : undefined);

const withoutCounts = (label: string) => label.replace(/\d+/g, "");

function takeProgress(steps: Step[], event: Progress, at: number) {
  const open = openStep(steps);
  const state = { label: event.text, progress: event.total > 0 ? event : undefined };
  if (open?.kind === "tool") return steps;
  if (event.text === QUERY) return begin(steps, { kind: "tool", label: QUERY, start: at });
  if (open && withoutCounts(open.label) === withoutCounts(event.text))
    return amend(steps, open, state);
  return begin(steps, { kind: "work", start: at, ...state });
}

/** A trace has no progress events, so there the model's step has not begun yet. */
function withModelStep(steps: Step[], start: number) {
  const kind = openStep(steps)?.kind;
  return kind === "work" || kind === "model"
    ? steps
    : begin(steps, { kind: "model", label: MODEL, start });
}

function takeThinking(before: Step[], text: string, at: number) {
  const steps = before.at(-1)?.kind === "model" ? before : withModelStep(before, at);
  return amend(steps, steps.at(-1), { reasoning: (steps.at(-1)?.reasoning ?? "") + text });
}

function takeUsage(before: Step[], usage: EventOf<"usage">, at: number) {
  const steps = withModelStep(before, at);
  const outcome = `${usage.model} · ${count(usage.input_tokens + usage.output_tokens, "token")}`;
  return amend(steps, steps.at(-1), {
    kind: "model",
    start: at - usage.latency_ms,
    end: at,
    outcome,
  });
}

/** The model wrote them, so they may be anything. */
function readArguments(text: string) {
  try {
    const entries = Object.entries(JSON.parse(text) as object);
    return new Map(
      entries.filter((entry): entry is [string, string] => typeof entry[1] === "string"),
    );
  } catch {
    return new Map<string, string>();
  }
}

function takeCall(steps: Step[], call: EventOf<"tool_call">, at: number) {
  const given = readArguments(call.arguments);
  const sql = given.get("sql");
  const label = TOOLS.get(call.tool) ?? `Calling ${call.tool}`;
  const outcome = sql === undefined ? [...given.values()].join(", ") : undefined;
  return begin(steps, { kind: "tool", label, start: at, sql, outcome });
}

/** The rest of an observation is advice for the model. */
const complaintIn = (observation: string) =>
  sentence(/^Error: (.*)/m.exec(observation)?.[1] ?? observation);

/** Within a call, a retry means that its statement was doubted, or is being corrected. */
function takeRetry(steps: Step[], reason: string, at: number) {
  const last = steps.at(-1);
  const isRepair = last?.kind === "tool" || last?.kind === "model";
  return begin(closeSteps(steps, at, true), {
    kind: "repair",
    label: isRepair ? "Repairing" : "Trying again",
    start: at,
    end: at,
    reason: last?.reason === sentence(reason) ? undefined : sentence(reason),
  });
}

/** An edit or a correction runs another statement than the one that was called for. */
function takeRows(steps: Step[], { sql, rows, duration_ms }: Query, at: number): Step[] {
  const result = { sql, outcome: count(rows.length, "row"), hasFailed: false };
  const open = openStep(steps);
  const call =
    open?.kind === "tool" && !open.sql
      ? open
      : steps.findLast((step) => step.sql?.trim() === sql.trim());
  if (call) return amend(steps, call, result);
  return begin(steps, { kind: "tool", label: QUERY, start: at - duration_ms, ...result });
}

function takeObservation(before: Step[], { is_error, text }: EventOf<"observation">, at: number) {
  const steps = closeSteps(before, at);
  const call = steps.findLast((step) => step.kind === "tool" || step.kind === "approval");
  return is_error ? amend(steps, call, { hasFailed: true, reason: complaintIn(text) }) : steps;
}

export function advance(steps: Step[], event: AskEvent, at: number): Step[] {
  switch (event.type) {
    case "progress":
      return takeProgress(steps, event, at);
    case "thinking":
      return takeThinking(steps, event.text, at);
    case "usage":
      return takeUsage(steps, event, at);
    case "tool_call":
      return takeCall(steps, event, at);
    case "approval": {
      const earlier = openStep(steps)?.kind === "tool" ? steps.slice(0, -1) : steps;
      return begin(earlier, { kind: "approval", label: "Waiting for your approval", start: at });
    }
    case "rows":
      return takeRows(steps, event.query, at);
    case "observation":
      return takeObservation(steps, event, at);
    case "retry":
      return takeRetry(steps, event.reason, at);
    case "end":
      return closeSteps(steps, at, event.status === "failed");
    default:
      return steps;
  }
}
