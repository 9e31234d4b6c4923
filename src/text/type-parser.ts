// Reads types.
import type { Attr } from "../ir/attributes.ts";
import {
  complexType,
  DYNAMIC,
  type FunctionType,
  floatType,
  functionType,
  index,
  intType,
  memRefType,
  none,
  opaqueType,
  type Signedness,
  type Type,
  tensorType,
  tupleType,
  vectorType,
} from "../ir/types.ts";
import { FLOAT_FORMATS } from "../numeric/float-format.ts";
import type { Source } from "../support/source.ts";
import type { Registry } from "./registry.ts";
import { Class, Scanner, type Word } from "./scanner.ts";

const MAX_INTEGER_WIDTH = 2 ** 24 - 1;
const CLOSERS: Record<string, string> = { "<": ">", "(": ")", "[": "]", "{": "}" };
const COMPOSITES = ["vector", "tensor", "memref", "complex", "tuple"];

export interface ParseOptions {
  readonly allowUnregistered?: boolean;
  /** Keeps the names and locations of block arguments, for emitters and for printing locations. */
  readonly keepDetails?: boolean;
}

export abstract class TypeParser extends Scanner {
  protected readonly typeAliases = new Map<string, Type>();
  /** Types that are one word. */
  private readonly simpleTypes = new Map<Word, Type>();

  constructor(
    source: Source,
    readonly registry: Registry,
    readonly options: ParseOptions,
  ) {
    super(source, "//");
  }

  abstract attribute(): Attr;

  type(): Type {
    return this.optionalType() ?? this.expected("a type");
  }

  optionalType(): Type | undefined {
    const start = this.at;
    const prefixed = this.sees("!");
    const end = prefixed ? this.skipClass(start + 1, Class.Suffix) : this.identifierEnd();
    if (end === start) return this.sees("(") ? this.nested(() => this.functionType()) : undefined;
    const word = this.wordAt(start, end);
    const hasBody = this.matches(end, "<");
    const known = hasBody ? undefined : this.simpleTypes.get(word);
    if (known) {
      this.moveTo(end);
      return prefixed ? this.mention(known, start) : known;
    }
    const text = this.textOf(word);
    if (!prefixed && !COMPOSITES.includes(text)) return this.scalarType(text, word, end);
    this.moveTo(end);
    const type = this.nested(() =>
      prefixed ? this.dialectType(text.slice(1), start) : this.compositeType(text, start),
    );
    if (this.end === end) this.simpleTypes.set(word, type);
    return type;
  }

  /** `(a, b)`, or one type with no parentheses. */
  resultTypes(): Type[] {
    return this.sees("(") ? this.list("(", ")", () => this.type()) : [this.type()];
  }

  types(): Type[] {
    return this.commaList(() => this.type());
  }

  functionType(): FunctionType {
    const inputs = this.list("(", ")", () => this.type());
    this.expect("->");
    return functionType(inputs, this.resultTypes());
  }

  private scalarType(text: string, word: Word, end: number): Type | undefined {
    const integer = /^([su]?)i(\d+)$/.exec(text);
    if (integer && Number(integer[2]) > MAX_INTEGER_WIDTH)
      this.fail(`integer bitwidth is limited to ${MAX_INTEGER_WIDTH} bits`);
    const format = FLOAT_FORMATS.find(({ name }) => name === text);
    const named = text === "index" ? index : text === "none" ? none : format && floatType(format);
    const type = integer ? intType(Number(integer[2]), integer[1] as Signedness) : named;
    if (!type) return undefined;
    this.simpleTypes.set(word, type);
    this.moveTo(end);
    return type;
  }

  private compositeType(keyword: string, start: number): Type {
    if (keyword === "tuple") return tupleType(this.list("<", ">", () => this.type()));
    this.expect("<");
    const type =
      keyword === "vector"
        ? this.vectorBody(start)
        : keyword === "complex"
          ? this.complexBody()
          : this.bufferBody(keyword);
    this.expect(">");
    return type;
  }

  private elementType(container: string, kinds: readonly Type["kind"][]): Type {
    const start = this.at;
    const element = this.type();
    const isForeign = element !== none && String(element).startsWith("!") && container !== "complex";
    return kinds.includes(element.kind) || isForeign
      ? element
      : this.fail(`invalid ${container} element type '${element}'`, start);
  }

  private complexBody(): Type {
    return complexType(this.elementType("complex", ["int", "float"]));
  }

  private dimension(): number {
    // In `0xf32` the 0 is a size, not the start of a hexadecimal number.
    if (!this.matches(this.at, "0x")) return this.integer();
    this.moveTo(this.at + 1);
    return 0;
  }

  private times(): void {
    if (!this.matches(this.at, "x")) this.expected("'x' in dimension list");
    this.moveTo(this.at + 1);
  }

  private vectorBody(start: number): Type {
    const shape: number[] = [];
    const scalable: boolean[] = [];
    while (this.isClass(this.at, Class.Digit) || this.sees("[")) {
      scalable.push(this.accept("["));
      shape.push(this.dimension());
      if (scalable.at(-1)) this.expect("]");
      this.times();
    }
    if (shape.includes(0)) this.fail("vector types must have positive constant sizes", start);
    return vectorType(shape, this.elementType("vector", ["int", "index", "float"]), scalable);
  }

  private shape(): number[] | undefined {
    if (this.accept("*")) return void this.times();
    const shape: number[] = [];
    while (this.isClass(this.at, Class.Digit) || this.sees("?")) {
      shape.push(this.accept("?") ? DYNAMIC : this.dimension());
      this.times();
    }
    return shape;
  }

  private bufferBody(keyword: string): Type {
    const shape = this.shape();
    const kinds = ["int", "index", "float", "vector", "complex"] as const;
    const element = this.elementType(keyword, keyword === "memref" ? [...kinds, "memref"] : kinds);
    if (keyword === "tensor")
      return tensorType(shape, element, shape && this.accept(",") ? this.attribute() : undefined);
    let layout: Attr | undefined;
    let space: Attr | undefined;
    while (this.accept(",")) {
      const start = this.at;
      const attr = this.attribute();
      if (space) this.fail("expected the memory space to be last in a memref type", start);
      const rank = layoutRank(attr);
      if (rank === undefined) space = attr;
      else if (!shape) this.fail("cannot have affine map for unranked memref type", start);
      else if (rank !== shape.length)
        this.fail(`memref layout mismatch between rank and layout: ${shape.length} != ${rank}`, start);
      else layout = /^affine_map<(\(.*\)) -> \1>$/.test(String(attr)) ? undefined : attr;
    }
    return memRefType(shape, element, layout, space?.kind === "int" && space.value === 0 ? undefined : space);
  }

  private dialectType(name: string, start: number): Type {
    if (!name.includes(".") && !this.matches(this.end, "<")) {
      return this.mention(
        this.typeAliases.get(name) ?? this.fail(`undefined symbol alias id '${name}'`, start),
        start,
        1,
      );
    }
    return (
      this.dialectSymbol(name, start, (dialect, mnemonic) => this.parseDialectType(dialect, mnemonic)) ??
      opaqueType(this.opaqueText("!", name))
    );
  }

  protected abstract parseDialectType(dialect: string, mnemonic: string): Type | undefined;

  /** Lets a dialect read `dialect.mnemonic…` or `dialect<mnemonic…>`. Consumes nothing if it declines. */
  protected dialectSymbol<T>(
    name: string,
    start: number,
    parse: (dialect: string, mnemonic: string) => T | undefined,
  ): T | undefined {
    const [dialect] = name.split(".", 1);
    if (!this.registry.dialects.has(dialect)) return void this.requireUnregistered(dialect, start);
    if (dialect !== name) return parse(dialect, name.slice(dialect.length + 1));
    const { end } = this;
    this.expect("<");
    const parsed = this.peekKeyword() ? parse(dialect, this.keyword()) : undefined;
    if (parsed) this.expect(">");
    else this.moveTo(end);
    return parsed;
  }

  protected requireUnregistered(dialect: string, at: number): void {
    if (this.options.allowUnregistered || UPSTREAM_DIALECTS.includes(dialect)) return;
    this.fail(`the dialect '${dialect}' is unregistered; pass --allow-unregistered-dialect to keep it as it is`, at);
  }

  /** The text of a type or attribute that we do not look into. `dialect<a<b>>` is spelt `dialect.a<b>`. */
  protected opaqueText(sigil: string, name: string): string {
    const body = this.matches(this.end, "<") ? this.balancedText() : "";
    const pretty = name.includes(".") ? undefined : /^<([A-Za-z][\w.]*(?:<.*>)?)>$/s.exec(body);
    return pretty ? `${sigil}${name}.${pretty[1]}` : `${sigil}${name}${body}`;
  }

  /** Takes a bracket and all up to its partner. Aliases inside are replaced by what they stand for. */
  balancedText(): string {
    const start = this.at;
    const awaited: string[] = [];
    let at = start;
    do {
      if (at >= this.bytes.length) this.fail("unbalanced bracket in a dialect's type or attribute", start);
      const character = String.fromCharCode(this.bytes[at]);
      const isOperator =
        this.matches(at, "->") || (awaited.at(-1) === ")" && /[<>]/.test(character) && this.matches(at + 1, "="));
      if (isOperator) at++;
      else if (character === '"') at = this.stringEnd(at) - 1;
      else if (character in CLOSERS) awaited.push(CLOSERS[character]);
      else if (">)]}".includes(character) && awaited.pop() !== character) this.fail(`unbalanced '${character}'`, at);
      at++;
    } while (awaited.length);
    this.moveTo(at);
    return this.slice(start, at).replace(/"(?:[^"\\]|\\.)*"|[#!][\w$-]+(?![\w$.<-])/g, (text, offset: number) =>
      String(this.aliased(text, start + offset) ?? text),
    );
  }

  /** What `#name` or `!name` stands for. */
  protected abstract aliased(text: string, at: number): Attr | Type | undefined;
}

/** The number of dimensions of a memref layout; undefined for any other attribute. */
function layoutRank(attr: Attr): number | undefined {
  const list = attr.kind === "opaque" ? /^(?:affine_map<\(|strided<\[)([^)\]]*)/.exec(attr.spelling)?.[1] : undefined;
  return list === undefined ? undefined : list ? list.split(",").length : 0;
}

/** mlir-opt registers these, so their generic form needs no flag. */
const UPSTREAM_DIALECTS =
  `acc affine amdgpu amx arm_neon arm_sme arm_sve async bufferization complex dlti emitc gpu index irdl linalg llvm
  math memref mesh ml_program mpi nvgpu nvvm omp pdl pdl_interp ptr quant rocdl shape shard smt sparse_tensor spirv tensor tosa
  transform vector wasmssa x86vector xegpu xevm`.split(/\s+/);
