// What this browser keeps. If its storage is full or blocked, a value lasts as long as the page.

const PREFIX = "flipgames.";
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

/** Values of one kind, each under a name of its own, so that two tabs never overwrite a list. */
export class Shelf {
  #prefix;

  constructor(kind) {
    this.#prefix = `${kind}.`;
  }

  /** The latest first. */
  all() {
    const stored = inStorage(Object.keys, []).filter((name) => name.startsWith(PREFIX));
    const names = new Set([...stored.map((name) => name.slice(PREFIX.length)), ...unkept.keys()]);
    const values = [...names].filter((name) => name.startsWith(this.#prefix)).map(recall);
    return values.filter((value) => value?.format === 1).sort((a, b) => b.at - a.at);
  }

  get(key) {
    return recall(this.#prefix + key);
  }

  put(value, at = Date.now()) {
    if (value.isPlayed || value.file) askToPersist();
    return keep(this.#prefix + value.key, { ...value, format: 1, at });
  }

  remove({ key }) {
    forget(this.#prefix + key);
  }
}

export const newKey = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
