// A SPIR-V module while it is written: its ids, its sections, and what it asks of a driver.
import { type DataLayout, dataLayoutOf } from "../../ir/data-layout.ts";
import { symbolsOf } from "../../ir/functions.ts";
import type { Op } from "../../ir/handles.ts";
import { intern } from "../../ir/interned.ts";
import type { Ir } from "../../ir/ir.ts";
import { i32, i64, type Type } from "../../ir/types.ts";
import type { Target } from "../../target/target.ts";
import { Constants } from "./constants.ts";
import { AddressingModel, Capability, type Decoration, MAGIC_NUMBER, MemoryModel, Opcode } from "./numbers.ts";
import { Types } from "./types.ts";
import { Words, withString } from "./words.ts";

/** No driver need accept more. */
const MOST_IDS = 4_194_303;
const WORDS_PER_OP = 6;

export class Module {
  /** Whether this is a Kernel module, for OpenCL, and not a Shader. */
  readonly isOpenCl: boolean;
  readonly layout: DataLayout;
  /** OpenCL's `size_t`. */
  readonly sizeType: Type;
  readonly symbols: ReadonlyMap<string, Op>;
  /** The op that is being written, where errors point. */
  site: Op;

  readonly entryPoints = this.section();
  readonly executionModes = this.section();
  readonly decorations = this.section();
  /** Types, constants and variables. */
  readonly globals = this.section();
  readonly functions: Words;
  readonly types: Types = new Types(this);
  readonly constants: Constants = new Constants(this);

  private readonly names = this.section();
  private readonly capabilities = new Set<Capability>();
  private readonly symbolIds = new Map<Op, number>();
  private minorVersion = 0;
  private libraryId = 0;
  private bound = 1;

  constructor(
    readonly ir: Ir,
    target: Target,
  ) {
    this.isOpenCl = target.addressing === "physical";
    this.layout = dataLayoutOf(ir);
    this.symbols = symbolsOf(ir, ir.module);
    this.site = ir.module;
    this.sizeType = this.layout.pointerWidth() === 32 ? i32 : i64;
    // Pages that are never written cost nothing, and growing costs a copy.
    this.functions = this.section(WORDS_PER_OP * ir.opLimit);
    if (this.isOpenCl) this.require(Capability.Addresses).require(Capability.Kernel);
    else this.require(Capability.Shader, 3);
  }

  section(expected = 256): Words {
    return new Words((message) => this.fail(message), expected);
  }

  fail(message: string): never {
    return this.ir.fail(this.site, message);
  }

  newId(): number {
    if (this.bound === MOST_IDS)
      this.fail(`a SPIR-V module can define only ${MOST_IDS} things; compile fewer kernels at once`);
    return this.bound++;
  }

  /** The id of a function or variable, which may be asked for before that is written. */
  symbolId(symbol: Op): number {
    return intern(this.symbolIds, symbol, () => this.newId());
  }

  /** The symbol that an attribute of the op names. */
  lookUp(op: Op, attr: string): Op {
    return this.symbols.get(this.ir.attrs(op).symbol(attr)!)!;
  }

  /** `minorVersion` is that of the first SPIR-V 1.x with the capability. */
  require(capability: Capability, minorVersion = 0): this {
    this.capabilities.add(capability);
    this.minorVersion = Math.max(this.minorVersion, minorVersion);
    return this;
  }

  /** The id of OpenCL.std or GLSL.std.450. */
  library(): number {
    this.libraryId ||= this.newId();
    return this.libraryId;
  }

  name(id: number, bytes: string | undefined): void {
    // A name is only a comment, so a very long one is not worth an error.
    if (bytes) this.names.addList(Opcode.Name, withString([id], bytes.slice(0, 1024)));
  }

  decorate(id: number, decoration: Decoration, operand?: number): void {
    this.decorations.add(Opcode.Decorate, id, decoration, operand);
  }

  finish(): Uint32Array {
    if (!this.entryPoints.length) this.require(Capability.Linkage);
    const { entryPoints, executionModes, names, decorations, globals, functions } = this;
    const header = [MAGIC_NUMBER, (1 << 16) | (this.minorVersion << 8), 0, this.bound, 0];
    const sections = [this.preamble(), entryPoints, executionModes, names, decorations, globals, functions];
    const words = new Uint32Array(sections.reduce((sum, { length }) => sum + length, header.length));
    words.set(header);
    let end = header.length;
    for (const section of sections) {
      words.set(section.view(), end);
      end += section.length;
    }
    return words;
  }

  private preamble(): Words {
    const words = this.section();
    for (const capability of this.capabilities) words.add(Opcode.Capability, capability);
    const library = this.isOpenCl ? "OpenCL.std" : "GLSL.std.450";
    if (this.libraryId) words.addList(Opcode.ExtInstImport, withString([this.libraryId], library));
    const physical = this.sizeType === i32 ? AddressingModel.Physical32 : AddressingModel.Physical64;
    if (this.isOpenCl) words.add(Opcode.MemoryModel, physical, MemoryModel.OpenCL);
    else words.add(Opcode.MemoryModel, AddressingModel.Logical, MemoryModel.GLSL450);
    return words;
  }
}
