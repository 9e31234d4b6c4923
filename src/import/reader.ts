// The state that all parts of the LLVM IR reader share, and the reading of types.

import * as llvm from "../dialects/llvm/index.ts";
import { layoutFor } from "../ir/data-layout.ts";
import type { Dict } from "../ir/dict.ts";
import { Ir } from "../ir/ir.ts";
import {
  arrayType,
  bf16,
  f16,
  f32,
  f64,
  floatType,
  intType,
  llvmFunctionType,
  opaqueStructType,
  opaqueType,
  pointerType,
  structType,
  type Type,
  vectorType,
} from "../ir/types.ts";
import { FLOAT_FORMATS } from "../numeric/float-format.ts";
import { Ascii } from "../support/ascii.ts";
import type { Source } from "../support/source.ts";
import type { Word } from "../text/scanner.ts";
import type { Faithful } from "./faithful/index.ts";
import { Lexer } from "./lexer.ts";
import { type Entity, Outline } from "./outline.ts";

const MAX_INTEGER_WIDTH = 2 ** 23;
const floatNamed = (name: string): Type => floatType(FLOAT_FORMATS.find((format) => format.name === name)!);
const MAY_CONTINUE_TYPE = [..."a*("].map((character) => character.charCodeAt(0));
const plainPointer = pointerType();

export const metadataType = opaqueType("!llvm.metadata");

const KEYWORD_TYPES = new Map<string, Type>([
  ["ptr", plainPointer],
  ["half", f16],
  ["bfloat", bf16],
  ["float", f32],
  ["double", f64],
  ["x86_fp80", floatNamed("f80")],
  ["fp128", floatNamed("f128")],
  ...["void", "label", "token", "metadata", "ppc_fp128", "x86_amx"].map(
    (name) => [name, opaqueType(`!llvm.${name}`)] as const,
  ),
]);

export class Reader extends Lexer {
  readonly ir: Ir;
  readonly outline = new Outline(this);
  layout = layoutFor(undefined);
  /** The sizes of vectors that the source aligns otherwise than `layout` does. */
  misaligned: readonly number[] = [];
  /** For `phrase`: the types of parameters and arguments, with their attributes. */
  readonly parameters = new Map<Word, { readonly type: Type; readonly attrs: Dict }>();
  private readonly wordTypes = new Map<Word, Type>();
  /** A type is undefined here while its members are read. */
  private readonly namedTypes = new Map<string, Type | undefined>();
  /** Set while only looking whether a type ends in `*`, since what a pointer points to may be the struct being read. */
  private skimming = false;
  private openStructs = 0;

  constructor(
    source: Source,
    readonly faithful: Faithful | undefined,
  ) {
    super(source);
    this.ir = new Ir(source);
  }

  /** Reads all of an entity after its `=` or keyword. */
  readEntity<T>(entity: Entity, read: () => T): T {
    return this.readAt(entity.bodyAt, () => {
      const result = read();
      return this.at === entity.end
        ? result
        : this.fail("expected the end of this definition, or a top-level entity such as 'define'");
    });
  }

  /** Typed pointers such as `i8 addrspace(1)*` are read as opaque ones. */
  type(): Type {
    if (this.openStructs && !this.skimming) {
      const { at } = this;
      this.skimming = true;
      const skimmed = this.type();
      this.skimming = false;
      if (skimmed.kind === "pointer") return skimmed;
      this.moveTo(at);
    }
    let type = this.baseType();
    while (MAY_CONTINUE_TYPE.includes(this.next)) {
      const space = this.addressSpace();
      if (space !== undefined && type !== plainPointer && !this.sees("*")) this.expected("'*' after the address space");
      if (this.accept("*") || space !== undefined) type = pointerType(space);
      else if (this.sees("(")) type = this.functionType(type);
      else break;
    }
    return type;
  }

  /** A type that a value can have. */
  valueType(): Type {
    const { at } = this;
    const type = this.type();
    return type === llvm.voidType || type.kind === "llvm-function"
      ? this.fail(`a value cannot have the type '${type}'`, at)
      : type;
  }

  private baseType(): Type {
    const end = this.identifierEnd();
    if (end > this.at) {
      const { at } = this;
      const word = this.takeWord(end);
      return this.wordTypes.get(word) ?? this.keywordType(word, at);
    }
    if (this.next === Ascii.Percent) {
      const { at } = this;
      return this.namedType(this.name("%"), at);
    }
    return this.nested(() => this.compositeType());
  }

  private keywordType(word: Word, at: number): Type {
    const text = this.textOf(word);
    if (text === "target") return this.nested(() => this.parenthesized(() => this.targetType()));
    const width = /^i\d+$/.test(text) ? Number(text.slice(1)) : undefined;
    if (width !== undefined && (width < 1 || width > MAX_INTEGER_WIDTH))
      this.fail(`an integer type has 1 to ${MAX_INTEGER_WIDTH} bits`, at);
    const type = width
      ? intType(width)
      : (KEYWORD_TYPES.get(text) ?? this.fail(`expected a type, but found '${text}'`, at));
    this.wordTypes.set(word, type);
    return type;
  }

  private targetType(): Type {
    const name = this.string();
    const types: Type[] = [];
    const numbers: number[] = [];
    while (this.accept(",")) {
      if (this.seesNumber) numbers.push(this.size());
      else types.push(this.type());
    }
    // Copies are done at once, so an event need only be something that can be stored.
    return name === "spirv.Event" && !this.faithful ? plainPointer : llvm.targetType(name, types, numbers);
  }

  private compositeType(name?: string): Type {
    const { at } = this;
    if (this.sees("{")) return structType(this.members(), false, name);
    const isArray = this.accept("[");
    if (!isArray && !this.accept("<")) this.expected("a type");
    const isPacked = !isArray && this.sees("{");
    const type = isPacked ? structType(this.members(), true, name) : this.sequenceType(isArray, at);
    this.expect(isArray ? "]" : ">");
    return type;
  }

  private members(): Type[] {
    return this.list("{", "}", () => {
      const { at } = this;
      const member = this.valueType();
      let inner = member;
      while (inner.kind === "array") inner = inner.element;
      if (inner.kind === "vector" && this.misaligned.includes(this.layout.bitSize(inner)))
        this.fail(
          "this module's data layout aligns vectors in structs as no GPU does; compile it for spir64 or x86-64",
          at,
        );
      return member;
    });
  }

  private sequenceType(isArray: boolean, at: number): Type {
    const scalable = !isArray && this.accept("vscale");
    if (scalable) this.expect("x");
    const length = this.size();
    this.expect("x");
    const element = this.valueType();
    if (isArray) return arrayType(length, element);
    if (!length || !["int", "float", "pointer"].includes(element.kind))
      this.fail("a vector has at least one integer, float or pointer", at);
    return vectorType([length], element, [scalable]);
  }

  private functionType(result: Type): Type {
    const inputs: Type[] = [];
    let variadic = false;
    const input = (): void => {
      variadic = this.acceptEllipsis();
      if (!variadic) inputs.push(this.valueType());
    };
    this.nested(() => this.list("(", ")", input));
    return llvmFunctionType(inputs, result === llvm.voidType ? [] : [result], variadic);
  }

  /** The `...` that ends a list of parameters. */
  acceptEllipsis(): boolean {
    if (!this.accept("...")) return false;
    return this.sees(")") || this.expected("')'");
  }

  namedType(name: string, at: number): Type {
    const known = this.namedTypes.get(name);
    if (this.skimming) return known ?? opaqueStructType(name);
    if (known) return this.mention(known, at);
    if (this.namedTypes.has(name))
      this.fail(`the type '%${name}' holds itself; it can only hold a pointer to itself`, at);
    const entity = this.outline.types.get(name) ?? this.fail(`use of undefined type '%${name}'`, at);
    this.namedTypes.set(name, undefined);
    this.openStructs++;
    const type = this.readEntity(entity, () => this.defining(() => this.nested(() => this.definition(name))));
    this.openStructs--;
    this.namedTypes.set(name, type);
    return this.mention(type, at);
  }

  private definition(name: string): Type {
    this.expect("type");
    if (this.accept("opaque")) return opaqueStructType(name);
    return this.sees("{") || this.sees("<{") ? this.compositeType(name) : this.type();
  }
}
