// Writes the client's types from the contract: node write-types.mjs FOLDER

import { readFileSync, writeFileSync } from "node:fs";
import openapiTS, { astToString } from "openapi-typescript";

const read = (name) => JSON.parse(readFileSync(new URL(`../../schemas/${name}`, import.meta.url)));
const { schemas } = read("openapi-sdk.json").components;
schemas.FaultRequest = read("test-mode.json").components.schemas.FaultRequest;

// The contract leaves these lists open for later releases, and gives today's as examples.
// Here they are closed, so that tsc can catch a misspelling.
const OPEN_LISTS = ["outcome", "code"];
for (const schema of Object.values(schemas)) {
  for (const [name, field] of Object.entries(schema.properties ?? {})) {
    if (OPEN_LISTS.includes(name) && field.examples) field.enum = field.examples;
    delete field.examples;
  }
}
const outcomes = Object.values(schemas).flatMap((one) => one.properties?.outcome?.enum ?? []);
schemas.Outcome.properties.outcome.enum = [...new Set(outcomes)];

const contract = { openapi: "3.1.0", info: { title: "", version: "" }, components: { schemas } };
const types = astToString(await openapiTS(contract, { defaultNonNullable: false }));
const heading = "// `make schemas` writes this file from the contract.\n\n";
writeFileSync(`${process.argv[2]}/contract.d.ts`, heading + types);
