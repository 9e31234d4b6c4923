// Types and attributes are interned: each exists once, `===` compares them, and storage holds their ids.
import type { Dict } from "./dict.ts";

/** Spells a type or attribute inside another. The printer's own speller puts in aliases. */
export type Speller = (part: Interned) => string;

export abstract class Interned {
  readonly id: number = allInterned.push(this) - 1;
  private text: string | undefined = undefined;
  /** For `Dict`: the dictionaries that hold only this attribute start here, which spares them a search. */
  firstDict: Dict | undefined = undefined;

  /** The MLIR text. Parts go through `inner`. */
  abstract spell(inner: Speller): string;

  /** The stem of the alias under which MLIR prints this, such as `map` for `#map1`. */
  get alias(): string | undefined {
    return undefined;
  }

  toString(): string {
    this.text ??= this.spell(String);
    return this.text;
  }
}

/** By id. */
export const allInterned: Interned[] = [];

/** On a hot path, pass a `create` that captures nothing: V8 allocates what a closure captures on every call of its maker. */
export function intern<Key, T>(table: Map<Key, T>, key: Key, create: (key: Key) => T): T {
  let found = table.get(key);
  if (found === undefined) {
    found = create(key);
    table.set(key, found);
  }
  return found;
}

export function idsOf(parts: readonly Interned[]): string {
  let key = "";
  for (const part of parts) key += `${part.id},`;
  return key;
}

const BEYOND_ASCII = /[\x80-\xff]/;

/**
 * Strings in the IR are byte strings, one character a byte, since MLIR's and LLVM's need not be UTF-8.
 * These two convert at the border to users' text.
 */
export function toByteString(text: string): string {
  return Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join("");
}

export function fromByteString(bytes: string): string {
  if (!BEYOND_ASCII.test(bytes)) return bytes;
  return new TextDecoder().decode(Uint8Array.from(bytes, (character) => character.charCodeAt(0)));
}

export function quote(bytes: string): string {
  const hex = (character: string): string => character.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0");
  return `"${bytes.replace(/[^ !#-[\]-~]/g, (character) => (character === "\\" ? "\\\\" : `\\${hex(character)}`))}"`;
}

/** A name bare where it is an identifier, else quoted. */
export function spellName(name: string): string {
  return /^[A-Za-z_][\w$.]*$/.test(name) ? name : quote(name);
}
