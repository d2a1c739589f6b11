import type { components, operations } from "./schema";

type Schemas = components["schemas"];
type Replies<Name extends keyof operations> = operations[Name]["responses"];
type Content<Name extends keyof operations, Type extends string> =
  Replies<Name> extends { 200: { content: Record<Type, infer Body> } } ? Body : never;

export type Answer = Schemas["Answer"];
export type AskEvent = Schemas["Event"];
export type Chart = NonNullable<Schemas["Chart"]>;
export type ChartType = Chart["usermeta"]["type"];
export type ConversationSummary = Schemas["ConversationSummary"];
export type Database = Schemas["DatabaseSession"];
export type Failure = Schemas["Error"];
export type Figure = Schemas["Figure"];
export type Metric = Schemas["Metric"];
export type Progress = Schemas["ProgressEvent"];
export type Query = Schemas["Query"];
export type Rerun = Schemas["Rerun"];
export type StoredTurn = Schemas["Turn"];
export type Table = Schemas["Table"];
export type Warning = Schemas["Warning"];

export type Cell = Figure["cells"][number];
export type Row = Query["rows"][number];
export type Value = Row[number];

export type ConnectEvent = Content<"connectDatabase", "text/event-stream">;
export type Me = Content<"getMe", "application/json">;
export type Settings = Content<"getSettings", "application/json">;
export type SignInMethods = Content<"getSignInMethods", "application/json">;
export type Tokens = Content<"refresh", "application/json">;
