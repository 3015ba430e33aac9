// node --experimental-vm-modules run.mjs PYTHON MIX FIRST_SEED SEQUENCES STEPS
//
// Takes seeded random steps in two browsers, and checks every rule after each. It prints how often
// each step was taken, or else the seed and the steps that broke a rule.

import { Browser } from "./browser.mjs";
import { RULES, rowsOf } from "./rules.mjs";
import { Server } from "./server.mjs";
import { MIXES, STEPS } from "./steps.mjs";

/** A Lehmer generator, whose first draws are thrown away since they follow a small seed. */
function randomFrom(seed) {
  let state = seed + 1;
  function next() {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  }
  for (let draw = 0; draw < 4; draw++) next();
  return next;
}

async function runSequence(server, weights, seed, length, log) {
  const random = randomFrom(seed);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const browsers = [await new Browser(server).open(), await new Browser(server).open()];
  const world = { server, files: [], pick, newName: () => `No. ${log.length}` };
  let browser = browsers[0];
  let before = browsers.map(rowsOf);
  while (log.length < length) {
    if (random() < 0.1) browser = pick(browsers);
    const [tab, rows] = [pick(browser.tabs), before[browsers.indexOf(browser)]];
    const now = { ...world, browser, rows, tab, web: tab.web, screen: tab.screen };
    const possible = Object.entries(STEPS).filter(([, { when }]) => !when || when(now));
    const name = pick(possible.flatMap(([one]) => Array(weights[one] ?? 0).fill(one)));
    log.push({ name, browser: browsers.indexOf(browser), tab: browser.tabs.indexOf(tab) });
    tab.told = [];
    const declared = (await STEPS[name].take(now)) ?? {};
    await server.settle();
    const after = browsers.map(rowsOf);
    for (const [at, one] of browsers.entries()) {
      const seen = { server, browser: one, before: before[at], after: after[at] };
      for (const rule of Object.values(RULES))
        await rule({ ...seen, declared: one === browser ? declared : {} });
    }
    before = after;
  }
  for (const tab of browsers.flatMap(({ tabs }) => tabs)) tab.close();
  await server.loseSessions();
}

const [python, mix, ...numbers] = process.argv.slice(2);
const [first, sequences, length] = numbers.map(Number);
const taken = Object.fromEntries(Object.keys(MIXES[mix]).map((name) => [name, 0]));
const server = new Server(python);
await server.start();
for (let seed = first; seed < first + sequences; seed++) {
  const log = [];
  try {
    await runSequence(server, MIXES[mix], seed, length, log);
  } catch (error) {
    const steps = log.map(({ name, browser, tab }) => `${"AB"[browser]}${tab} ${name}`);
    console.error(`Seed ${seed}, after: ${steps.join(", ")}\n${error.stack}`);
    process.exitCode = 1;
  }
  for (const { name } of log) taken[name]++;
}
await server.stop();
console.log(JSON.stringify(taken));
