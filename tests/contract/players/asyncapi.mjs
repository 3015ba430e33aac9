// Prints what the AsyncAPI parser finds wrong with a document, and then each channel's messages.

import { readFileSync } from "node:fs";
import { Parser } from "@asyncapi/parser";

const { document, diagnostics } = await new Parser().parse(readFileSync(process.argv[2], "utf8"));
for (const { code, message, path } of diagnostics) console.log(code, message, path.join("/"));
for (const channel of document.channels()) {
  console.log(channel.id(), ...Array.from(channel.messages(), (message) => message.name()).sort());
}
