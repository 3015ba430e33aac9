// The actions of a game that the page does not know: texts, or objects that have a JSON Schema.

import { same } from "./dom.js";

export const COMMANDS = ["undo", "next-level"];
/** A range of more numbers than this is typed, and not chosen. */
const MAX_RANGE = 16;

export class Actions {
  #isListed;

  /** It takes a description's `controls`. */
  constructor({ forms = [], lists_actions: isListed = true }) {
    /** The fields of each type of action. */
    this.types = new Map(forms.map((form) => [form.properties.type.const, fieldsOf(form)]));
    this.#isListed = isListed;
  }

  /** The fields that the player has yet to give. */
  lackedBy(action) {
    return this.types.get(action?.type)?.filter(({ key }) => !(key in action)) ?? [];
  }

  /** An action as a save holds it. */
  spell = (action) => {
    if (typeof action === "string") return action;
    const fields = this.types.get(action.type) ?? [];
    const wordOf = (field) => wordFor(field, field.key in action ? action[field.key] : field.usual);
    return [action.type, ...fields.map(wordOf)].join(" ");
  };

  /** False only if the server is sure to refuse it, however it is completed. */
  mayBeLegal({ state, legal_actions: legal }, action) {
    if (!action || !this.types.size) return legal.includes(action);
    // A key's typed action comes as text, which only the server can read.
    const wanted = COMMANDS.includes(action) ? { type: action } : action.type ? action : {};
    if (!this.#isListed && state.status === "playing")
      return wanted.type === "undo" ? state.moves > 0 : wanted.type !== "next-level";
    const fields = Object.entries(wanted);
    const isEqual = (a, b) => a === b || (typeof a === "object" && same(a, b));
    return legal.some((one) => fields.every(([key, value]) => isEqual(one[key], value)));
  }
}

function fieldsOf({ properties: { type, ...fields }, required, $defs }) {
  function optionsOf({ $ref, ...schema }) {
    const whole = { ...$defs?.[$ref?.split("/").at(-1)], ...schema };
    return (whole.anyOf ?? whole.oneOf)?.flatMap(optionsOf) ?? [whole];
  }
  return Object.entries(fields).map(([key, schema]) => {
    const options = optionsOf(schema);
    const choices = options.map(choicesOf);
    return {
      key,
      title: schema.title ?? key,
      isRequired: required.includes(key),
      usual: schema.default,
      example: schema.examples?.[0],
      pattern: options.find(({ pattern }) => pattern)?.pattern,
      types: options.map((one) => one.type),
      choices: choices.every(Boolean) ? choices.flat() : undefined,
    };
  });
}

function choicesOf(schema) {
  if ("const" in schema) return [schema.const];
  if (schema.type !== "integer" || schema.enum)
    return schema.enum ?? { boolean: [true, false], null: [null] }[schema.type];
  const first = schema.minimum ?? schema.exclusiveMinimum + 1;
  const length = (schema.maximum ?? schema.exclusiveMaximum - 1) - first + 1;
  return length <= MAX_RANGE ? Array.from({ length }, (_, at) => first + at) : undefined;
}

/** What a typed word stands for: JSON of a type that the field takes, or else that very text. */
export function valueIn({ types }, word) {
  try {
    const value = JSON.parse(word);
    const type = value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
    const takes = (one) => !one || one.replace("integer", "number") === type;
    return type !== "string" && types.some(takes) ? value : word;
  } catch {
    return word;
  }
}

/** A value is a bare word where that reads back the same, and otherwise JSON with no gap in it. */
function wordFor(field, value) {
  if (value === undefined) return "null";
  const isText = typeof value === "string";
  if (isText && /^[^\s"[\]{}\p{C}]+$/u.test(value) && valueIn(field, value) === value) return value;
  const isFloat = field.types.includes("number") && !field.types.includes("integer");
  if (isFloat && /^-?\d+$/.test(value)) return `${value}.0`;
  const escaped = (gap) => `\\u${gap.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value).replace(isText ? /[\x7f-\x9f\u2028\u2029]/g : /\s/g, escaped);
}
