// node in-node.mjs SCENARIO URL VALUES...

import * as library from "../../clients/js/client.js";
import { run } from "./scenarios.mjs";

const [name, url, ...values] = process.argv.slice(2);
await run(name, library, url, ...values);
