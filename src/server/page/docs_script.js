// @ts-check
// Lists the routes of /openapi.json, and sends requests to them. All that it shows is text.

/**
 * @typedef {{$ref?: string, type?: string | string[], description?: string, const?: unknown,
 *   enum?: unknown[], default?: unknown, required?: string[], properties?: Record<string, Schema>,
 *   items?: Schema, oneOf?: Schema[], anyOf?: Schema[], allOf?: Schema[], examples?: unknown[]}} Schema
 * @typedef {Record<string, {schema?: Schema, example?: unknown}>} Content
 * @typedef {{$ref?: string, description?: string, content?: Content}} Message
 * @typedef {{$ref?: string, name: string, in: string, required?: boolean, description?: string,
 *   schema?: Schema}} Parameter
 * @typedef {{tags?: string[], summary?: string, description?: string, security?: unknown[],
 *   parameters?: Parameter[], requestBody?: Message, responses: Record<string, Message>}} Operation
 * @typedef {{info: {version: string}, paths: Record<string, Record<string, Operation>>,
 *   components: {schemas: Record<string, Schema>}}} Api
 * @typedef {{parameter: Parameter, input: HTMLInputElement | HTMLSelectElement}} Field
 */

const MAX_SHOWN_CHARACTERS = 1_000_000;
const TOKEN_KEY = "askdb-docs-token";

const token = /** @type {HTMLInputElement} */ (document.getElementById("token"));
const main = /** @type {HTMLElement} */ (document.getElementById("routes"));
/** @type {Api} */
let api;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {object} properties
 * @param {(Node | string)[]} children
 */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * @template {{$ref?: string}} Part
 * @param {Part} part
 * @returns {Part}
 */
function resolve(part) {
  const steps = part.$ref?.split("/").slice(1);
  return steps ? steps.reduce((at, step) => at[step], /** @type {any} */ (api)) : part;
}

/**
 * A schema as a TypeScript type would read. One that has a name goes by it.
 * @param {Schema} schema
 * @returns {string}
 */
function outline(schema, indent = "") {
  if (schema.$ref) return schema.$ref.slice(schema.$ref.lastIndexOf("/") + 1);
  const values = "const" in schema ? [schema.const] : schema.enum;
  if (values) return values.map((value) => JSON.stringify(value)).join(" | ");
  const choices = schema.oneOf ?? schema.anyOf;
  if (choices) return choices.map((choice) => outline(choice, indent)).join(" | ");
  const kinds = [schema.type ?? "any"].flat().map((type) => {
    if (type === "array" && schema.items) return `Array<${outline(schema.items, indent)}>`;
    return type === "object" && schema.properties ? outlineMembers(schema, indent) : type;
  });
  return [...(schema.allOf ?? []).map((part) => outline(part, indent)), kinds.join(" | ")].join(
    " & ",
  );
}

/**
 * @param {Schema} schema
 * @param {string} indent
 */
function outlineMembers(schema, indent) {
  const lines = Object.entries(schema.properties ?? {}).map(([name, member]) => {
    const mark = schema.required?.includes(name) ? "" : "?";
    const note = member.description ? `  // ${member.description}` : "";
    return `${indent}  ${name}${mark}: ${outline(member, `${indent}  `)}${note}\n`;
  });
  return `{\n${lines.join("")}${indent}}`;
}

/**
 * @param {string} heading
 * @param {Message} message
 */
function describeMessage(heading, message) {
  const { description, content = {} } = resolve(message);
  const shapes = Object.entries(content).map(([type, { schema }]) =>
    schema ? `${type}: ${outline(schema)}` : type,
  );
  return [
    element("h3", {}, heading),
    ...(description ? [element("p", {}, description)] : []),
    element("pre", { textContent: shapes.join("\n") }),
  ];
}

/**
 * @param {Parameter} parameter
 * @returns {Field}
 */
function makeField(parameter) {
  const schema = resolve(parameter.schema ?? {});
  const required = parameter.required ?? false;
  const options = schema.enum && ["", ...schema.enum].map((value) => new Option(String(value)));
  const input = options
    ? element("select", { required }, ...options)
    : element("input", { required, placeholder: String(schema.default ?? "") });
  return { parameter, input };
}

/**
 * The body's example, or else its required members.
 * @param {Content[string]} media
 */
function startingBody({ example, schema = {} }) {
  const { required = [], properties = {} } = resolve(schema);
  const members = required.map((name) => [name, properties[name]?.examples?.[0] ?? ""]);
  return JSON.stringify(example ?? Object.fromEntries(members), null, 2);
}

/**
 * @param {string} path
 * @param {Field[]} fields
 */
function fillIn(path, fields) {
  const query = new URLSearchParams();
  const headers = new Headers();
  for (const { parameter, input } of fields.filter((field) => field.input.value !== "")) {
    if (parameter.in === "path")
      path = path.replace(`{${parameter.name}}`, encodeURIComponent(input.value));
    else if (parameter.in === "header") headers.set(parameter.name, input.value);
    else query.set(parameter.name, input.value);
  }
  if (token.value.trim()) headers.set("Authorization", `Bearer ${token.value.trim()}`);
  return { url: query.size > 0 ? `${path}?${query}` : path, headers };
}

/**
 * Shows each piece as it arrives, and JSON indented once it is whole.
 * @param {Response} response
 * @param {HTMLElement} output
 */
async function showBody(response, output) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let room = MAX_SHOWN_CHARACTERS;
  for (let piece; (piece = await reader?.read()) && !piece.done;) {
    const isAtEnd = output.scrollHeight - output.scrollTop - output.clientHeight < 2;
    if (room > 0) output.append(piece.value.slice(0, room));
    room -= piece.value.length;
    if (isAtEnd && response.headers.get("Content-Type") === "text/event-stream")
      output.scrollTop = output.scrollHeight;
  }
  if (room < 0) output.append(`\n… and ${-room} more characters`);
  else if (response.headers.get("Content-Type") === "application/json" && output.textContent)
    output.textContent = JSON.stringify(JSON.parse(output.textContent), null, 2);
}

/**
 * @param {string} method
 * @param {string} path
 * @param {Operation} operation
 */
function makeForm(method, path, operation) {
  const fields = (operation.parameters ?? []).map((parameter) => makeField(resolve(parameter)));
  const media = resolve(operation.requestBody ?? {}).content?.["application/json"];
  const body =
    media && element("textarea", { value: startingBody(media), rows: 5, spellcheck: false });
  const send = element("button", {}, "Send");
  const stop = element("button", { type: "button", disabled: true }, "Stop");
  const status = element("p", { role: "status" });
  const output = element("pre", { className: "reply", tabIndex: 0 });

  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    const controller = new AbortController();
    stop.onclick = () => controller.abort();
    [send.disabled, stop.disabled] = [true, false];
    Object.assign(status, { textContent: "Waiting…", className: "" });
    output.textContent = "";
    try {
      const { url, headers } = fillIn(path, fields);
      if (body) headers.set("Content-Type", "application/json");
      const { signal } = controller;
      const response = await fetch(url, {
        method,
        headers,
        body: body?.value,
        redirect: "manual",
        signal,
      });
      const outcome = response.status ? `${response.status} ${response.statusText}` : "a redirect";
      status.textContent = `${method} ${url} → ${outcome}`;
      status.className = response.status >= 400 ? "failed" : "";
      await showBody(response, output);
    } catch (error) {
      status.textContent = controller.signal.aborted ? "Stopped." : `The request failed: ${error}`;
      status.className = "failed";
    }
    [send.disabled, stop.disabled] = [false, true];
  }

  const labels = fields.map(({ parameter: { name, description }, input }) =>
    element("label", {}, element("code", {}, name), description ? ` ${description}` : "", input),
  );
  if (body) labels.push(element("label", {}, "Body", body));
  return element("form", { onsubmit }, ...labels, send, stop, status, output);
}

/**
 * @param {string} method
 * @param {string} path
 * @param {Operation} operation
 */
function describeOperation(method, path, operation) {
  const signIn = operation.security?.length === 0 ? "Needs no token." : "Needs a token.";
  const verb = element("code", { className: `method ${method}` }, method.toUpperCase());
  return element(
    "details",
    {},
    element("summary", {}, verb, element("code", {}, path), operation.summary ?? ""),
    element("p", {}, `${operation.description ?? ""} ${signIn}`),
    makeForm(method.toUpperCase(), path, operation),
    ...(operation.requestBody ? describeMessage("Takes", operation.requestBody) : []),
    ...Object.entries(operation.responses).flatMap(([status, response]) =>
      describeMessage(status === "default" ? "Otherwise" : `Gives ${status}`, response),
    ),
  );
}

function describeApi() {
  /** @type {Map<string, HTMLElement>} */
  const sections = new Map();
  /** @param {string} name */
  const section = (name) => {
    const found = sections.get(name) ?? element("section", {}, element("h2", {}, name));
    sections.set(name, found);
    return found;
  };
  const isOwn = (/** @type {string} */ path) => Number(path.startsWith("/api/v1/"));
  for (const path of Object.keys(api.paths).sort((a, b) => isOwn(b) - isOwn(a))) {
    for (const [method, operation] of Object.entries(api.paths[path]))
      section(operation.tags?.[0] ?? "Other").append(describeOperation(method, path, operation));
  }
  for (const name of Object.keys(api.components.schemas).sort()) {
    const schema = api.components.schemas[name];
    const parts = [element("p", {}, schema.description ?? ""), element("pre", {}, outline(schema))];
    section("Types").append(element("details", {}, element("summary", {}, name), ...parts));
  }
  return sections.values();
}

/** The link's token leaves the address bar, and lasts as long as the tab. */
function takeToken() {
  const given = new URLSearchParams(location.hash.slice(1)).get("token");
  if (given !== null) {
    sessionStorage.setItem(TOKEN_KEY, given);
    history.replaceState(null, "", location.pathname);
  }
  token.value = sessionStorage.getItem(TOKEN_KEY) ?? "";
}

token.oninput = () => sessionStorage.setItem(TOKEN_KEY, token.value);
window.onhashchange = takeToken;
try {
  takeToken();
  api = await (await fetch("/openapi.json")).json();
  document.getElementById("version")?.append(api.info.version);
  main.replaceChildren(...describeApi());
} catch (error) {
  main.replaceChildren(
    element("p", { className: "failed" }, `Could not list the routes: ${error}`),
  );
}
