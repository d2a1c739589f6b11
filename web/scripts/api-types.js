// Writes src/api/schema.d.ts from the parts of the OpenAPI document that the page uses.
import { readFileSync, writeFileSync } from "node:fs";

import openapiTS, { astToString } from "openapi-typescript";

const PARTS = ["core", "api/api", "connect/connect", "sign_in/sign_in"];

const isObject = (value) => value?.constructor === Object;

function merge(whole, part) {
  for (const [key, value] of Object.entries(part)) {
    whole[key] = isObject(whole[key]) && isObject(value) ? merge(whole[key], value) : value;
  }
  return whole;
}

const document = PARTS.map((part) => readFileSync(`../src/server/${part}_openapi.json`, "utf8"))
  .map((text) => JSON.parse(text))
  .reduce(merge);
const types = await openapiTS(document, { defaultNonNullable: false });
writeFileSync("src/api/schema.d.ts", astToString(types));
