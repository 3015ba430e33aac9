// What this browser keeps. If its storage is full or blocked, a value lasts as long as the page.

import { textOf } from "./dom.js";

const PREFIX = "flipgames.";
const FORMAT = 2;
const unkept = new Map();

function inStorage(use, otherwise) {
  try {
    return use(localStorage);
  } catch {
    return otherwise;
  }
}

export const recall = (name) =>
  unkept.get(name) ?? inStorage((storage) => JSON.parse(storage.getItem(PREFIX + name)), null);

/** False if it will not outlast the page. */
export function keep(name, value) {
  unkept.set(name, value);
  return inStorage((storage) => {
    storage.setItem(PREFIX + name, JSON.stringify(value));
    return unkept.delete(name);
  }, false);
}

export function forget(name) {
  unkept.delete(name);
  inStorage((storage) => storage.removeItem(PREFIX + name));
}

/** For the client, which keeps waiting moves here. It copes with a storage that is blocked. */
export const moveStorage = inStorage((storage) => storage);

let hasAsked = false;

/** Otherwise a browser may clear the storage by itself, as Safari does after a week's absence. */
function askToPersist() {
  if (!hasAsked) navigator.storage?.persist?.().catch(() => {});
  hasAsked = true;
}

/**
 * Values of one kind, each under a name of its own, so that two tabs never overwrite a list. One
 * that the player removes is only marked, so an old address finds it and nothing takes its key.
 */
export class Shelf {
  #prefix;

  constructor(kind) {
    this.#prefix = `${kind}.`;
  }

  /** The latest first, with those that were removed. */
  all() {
    const stored = inStorage(Object.keys, []).filter((name) => name.startsWith(PREFIX));
    const names = new Set([...stored.map((name) => name.slice(PREFIX.length)), ...unkept.keys()]);
    const values = [...names].filter((name) => name.startsWith(this.#prefix)).map(recall);
    return values.filter((value) => value?.format <= FORMAT).sort((a, b) => b.at - a.at);
  }

  listed() {
    return this.all().filter(({ removedAt }) => !removedAt);
  }

  removed() {
    return this.all().filter(({ removedAt }) => removedAt);
  }

  get(key) {
    return recall(this.#prefix + key);
  }

  put(value, at = Date.now()) {
    if (value.isPlayed || value.file) askToPersist();
    return keep(this.#prefix + value.key, { ...value, format: FORMAT, at });
  }

  /** Change some fields of what is stored now, which keeps its place in the list. */
  amend({ key }, fields) {
    const value = this.get(key);
    if (value) this.put({ ...value, ...fields }, value.at);
  }

  remove(value) {
    this.amend(value, { removedAt: Date.now() });
  }

  restore(value) {
    this.amend(value, { removedAt: undefined });
  }

  delete({ key }) {
    forget(this.#prefix + key);
  }
}

export const newKey = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

/** A short name for a value: the 64-bit FNV-1a hash of its text. */
export function digestOf(value) {
  let hash = 0xcbf29ce484222325n;
  for (const letter of textOf(value))
    hash = BigInt.asUintN(64, (hash ^ BigInt(letter.codePointAt(0))) * 0x100000001b3n);
  return hash.toString(36);
}

/** It takes 16 bytes. */
export const uuidOf = (bytes) =>
  Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0"))
    .join("")
    .replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
