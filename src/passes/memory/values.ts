// Turns an integer or float into the words that hold its bytes in memory order, and back.

import type { Build } from "../../dialects/build.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import { Vocabulary } from "../../dialects/vocabulary.ts";
import type { DataLayout } from "../../ir/data-layout.ts";
import type { Value } from "../../ir/handles.ts";
import { f32, i32, type Type } from "../../ir/types.ts";
import { Bytes, bytesType } from "../../rewrite/bytes.ts";
import { tabulate } from "../../support/lists.ts";
import { WORD, wordsIn } from "./roots.ts";
import { FULL, type Masked, maskOf } from "./words.ts";

export class WordCodec {
  readonly bytes: Bytes;

  constructor(
    private readonly build: Build,
    private readonly layout: DataLayout,
  ) {
    this.bytes = new Bytes(new Vocabulary(build), layout);
  }

  toWords(value: Value): Masked[] {
    if (this.isWord(this.build.ir.type(value))) return [{ bits: this.build.bitcast(value, i32), mask: FULL }];
    const size = this.layout.storeSize(this.build.ir.type(value));
    return tabulate(wordsIn(size), (i) => {
      const length = Math.min(WORD, size - i * WORD);
      const piece = this.build.resize(this.bytes.extract(value, i * WORD, bytesType(length)), i32);
      return { bits: this.reordered(piece, length), mask: maskOf(size, i) };
    });
  }

  /** Ignores the bytes past the type's size. */
  fromWords(words: readonly Value[], type: Type): Value {
    if (this.isWord(type)) return this.build.bitcast(words[0], type);
    const size = this.layout.storeSize(type);
    const pieces = words.map((word, i) => {
      const length = Math.min(WORD, size - i * WORD);
      return { offset: i * WORD, value: this.build.resize(this.reordered(word, length), bytesType(length)) };
    });
    return this.bytes.assemble(pieces, type);
  }

  private isWord(type: Type): boolean {
    return (type === i32 || type === f32) && !this.layout.bigEndian;
  }

  /** A GPU's words are little-endian. For a big-endian layout, this reverses the low `length` bytes. */
  private reordered(word: Value, length: number): Value {
    if (!this.layout.bigEndian || length === 1) return word;
    return this.build.shrU(this.build.value(llvm.bswap, [word]), BigInt(8 * (WORD - length)));
  }
}
