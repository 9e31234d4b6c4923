// Spells the modules that the emitter writes as assembly, which spirv-as turns back into the same instructions.

import { toNumber } from "../../numeric/float.ts";
import { F16, F32, F64 } from "../../numeric/float-format.ts";
import {
  AddressingModel,
  BuiltIn,
  Capability,
  Decoration,
  ExecutionMode,
  ExecutionModel,
  FunctionControl,
  FunctionParameterAttribute,
  Glsl,
  GroupOperation,
  LinkageType,
  LoopControl,
  MemoryAccess,
  MemoryModel,
  Opcode,
  OpenClStd,
  SelectionControl,
  StorageClass,
} from "./numbers.ts";

const HEADER_WORDS = 5;
const RESULT_COLUMN = 24;

/**
 * The operands of each opcode that has more than a result type, a result and ids. `type`, `result`, `id`, `number`,
 * `string` and `literal` (a number of the instruction's type) stand beside the names of enumerations. The last repeats.
 */
const FORMS: readonly (readonly [operands: string, opcodes: string])[] = [
  ["", "Return Unreachable FunctionEnd"],
  ["id", "Branch BranchConditional ReturnValue ControlBarrier MemoryBarrier AtomicStore"],
  ["result id", "Label TypeVoid TypeBool TypeEvent TypeArray TypeRuntimeArray TypeStruct TypeFunction"],
  ["result number", "TypeInt TypeFloat"],
  ["result id number", "TypeVector"],
  ["result string", "ExtInstImport TypeOpaque"],
  ["result StorageClass id", "TypePointer"],
  ["Capability", "Capability"],
  ["AddressingModel MemoryModel", "MemoryModel"],
  ["ExecutionModel id string id", "EntryPoint"],
  ["id ExecutionMode number", "ExecutionMode"],
  ["id string", "Name"],
  ["id Decoration number", "Decorate"],
  ["id number Decoration number", "MemberDecorate"],
  ["type result literal", "Constant SpecConstant"],
  ["type result Opcode id", "SpecConstantOp"],
  ["type result StorageClass id", "Variable"],
  ["type result id StorageClass", "GenericCastToPtrExplicit"],
  ["type result FunctionControl id", "Function"],
  ["type result id instruction id", "ExtInst"],
  ["type result id MemoryAccess number", "Load"],
  ["id id MemoryAccess number", "Store"],
  ["id id id MemoryAccess number", "CopyMemorySized"],
  ["type result id number", "CompositeExtract"],
  ["type result id id number", "CompositeInsert VectorShuffle"],
  ["id SelectionControl", "SelectionMerge"],
  ["id id LoopControl", "LoopMerge"],
  ["id id case", "Switch"],
];

const namesOf = (numbers: Record<string, number>): Record<number, string> =>
  Object.fromEntries(Object.entries(numbers).map(([name, number]) => [number, name]));

/** Listed one by one, as a namespace import would keep every table in bundles that only compile. */
const ENUMERATIONS: Readonly<Record<string, Record<number, string>>> = {
  AddressingModel,
  BuiltIn,
  Capability,
  Decoration,
  ExecutionMode,
  ExecutionModel,
  FunctionControl,
  FunctionParameterAttribute,
  GroupOperation,
  LinkageType,
  LoopControl,
  MemoryAccess,
  MemoryModel,
  Opcode,
  SelectionControl,
  StorageClass,
};

/** The operands of the decorations that have more than numbers. */
const DECORATION_FORMS: Readonly<Record<number, readonly string[]>> = {
  [Decoration.BuiltIn]: ["BuiltIn"],
  [Decoration.FuncParamAttr]: ["FunctionParameterAttribute"],
  [Decoration.LinkageAttributes]: ["string", "LinkageType"],
};

const MASKS = ["FunctionControl", "MemoryAccess"];
const FORMATS = { 16: F16, 32: F32, 64: F64 };

function formOf(name: string): readonly string[] {
  if (/^Group.*(Add|Min|Max)$/.test(name)) return ["type", "result", "id", "GroupOperation", "id"];
  return (FORMS.find(([, opcodes]) => opcodes.split(" ").includes(name))?.[0] ?? "type result id").split(" ");
}

function spellEnumerant(kind: string, word: number): string {
  const names = ENUMERATIONS[kind];
  if (!MASKS.includes(kind) || !word) return names[word];
  return [1, 2, 4].flatMap((bit) => (word & bit ? names[bit] : [])).join("|");
}

/** The text of the string at the start of the operands, and the words that it takes. */
function readString(operands: Uint32Array): [text: string, words: number] {
  const bytes = new Uint8Array(operands.buffer, operands.byteOffset, operands.byteLength);
  const end = bytes.indexOf(0);
  return [new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes.subarray(0, end)), (end >> 2) + 1];
}

function* instructionsOf(words: Uint32Array): Generator<[Opcode, Uint32Array]> {
  for (let at = HEADER_WORDS; at < words.length; at += words[at] >>> 16 || 1)
    yield [words[at] & 0xffff, words.subarray(at + 1, at + (words[at] >>> 16))];
}

class Disassembler {
  private readonly forms: (readonly string[])[] = [];
  private readonly names = new Map<number, string>();
  /** How often each name has been wished for. Unnamed ids count under "". */
  private readonly wishes = new Map<string, number>();
  private readonly typeOf = new Map<number, number>();
  private readonly scalars = new Map<number, { width: number; isFloat: boolean }>();
  private library: Record<number, string> = namesOf(Glsl);

  /** Gives ids their names before any is spelt, since most are used before they are defined. */
  survey(opcode: Opcode, operands: Uint32Array): void {
    const [first, second, third] = operands;
    if (opcode === Opcode.Name) this.name(first, readString(operands.subarray(1))[0]);
    else if (opcode === Opcode.MemoryModel && second === MemoryModel.OpenCL) this.library = namesOf(OpenClStd);
    else if (opcode === Opcode.TypeInt || opcode === Opcode.TypeFloat) {
      this.scalars.set(first, { width: second, isFloat: opcode === Opcode.TypeFloat });
      this.name(first, `${opcode === Opcode.TypeFloat ? "f" : third ? "si" : "i"}${second}`);
    } else if (opcode === Opcode.TypeVector) this.name(first, `${this.names.get(second)}x${third}`);
    else if (opcode === Opcode.TypePointer)
      this.name(first, `ptr_${StorageClass[second]}_${this.names.get(third)!.slice(0, 40)}`);
    else if (Opcode[opcode].startsWith("Type")) this.name(first, Opcode[opcode].slice(4).toLowerCase());
    else if (opcode === Opcode.Constant)
      this.name(second, `${this.names.get(first)}_${this.literal(first, operands.subarray(2)).replace("-", "n")}`);
  }

  private name(id: number, wish: string): void {
    if (this.names.has(id)) return;
    // Only a counter adds two underscores, so no other name can equal the result.
    const plain = wish
      .replace(/[\W_]+/g, "_")
      .replace(/^(?=\d)/, "v")
      .replace(/(?<=.)_$/, "");
    const count = (this.wishes.get(plain) ?? 0) + 1;
    this.wishes.set(plain, count);
    this.names.set(id, plain ? (count > 1 ? `${plain}__${count}` : plain) : `${count}`);
  }

  private id(id: number): string {
    this.name(id, "");
    return `%${this.names.get(id)}`;
  }

  private literal(type: number, [low, high]: Uint32Array): string {
    const { width, isFloat } = this.scalars.get(type)!;
    const bits = width > 32 ? (BigInt(high) << 32n) | BigInt(low) : low;
    if (!isFloat) return `${bits}`;
    const format = FORMATS[width as keyof typeof FORMATS];
    const value = toNumber(format, bits);
    if (!bits || (Number.isFinite(value) && Math.abs(value) >= 2 ** -100)) return `${value}`;
    // Raw words keep what decimals would lose: the sign of zero, subnormals and the payload of a NaN.
    return (width > 32 ? [low, high] : [low]).map((word) => `!0x${word.toString(16)}`).join(" ");
  }

  line(opcode: Opcode, operands: Uint32Array): string {
    this.forms[opcode] ??= formOf(Opcode[opcode]);
    let form = this.forms[opcode];
    if (opcode === Opcode.Decorate && operands[1] in DECORATION_FORMS)
      form = [...form.slice(0, 2), ...DECORATION_FORMS[operands[1]]];
    if (form[0] === "type") this.typeOf.set(operands[1], operands[0]);
    let result = "";
    let text = `Op${Opcode[opcode]}`;
    for (let at = 0, position = 0; at < operands.length; position++) {
      const kind = form[position] ?? form.at(-1);
      const [spelling, length] = this.operand(kind, operands, at);
      if (kind === "result") result = `${spelling} = `;
      else text += ` ${spelling}`;
      at += length;
    }
    return `${opcode === Opcode.Function ? "\n" : ""}${result.padStart(RESULT_COLUMN)}${text}\n`;
  }

  private operand(kind: string, operands: Uint32Array, at: number): [spelling: string, words: number] {
    switch (kind) {
      case "type":
      case "result":
      case "id":
        return [this.id(operands[at]), 1];
      case "number":
        return [`${operands[at]}`, 1];
      case "instruction":
        return [this.library[operands[at]], 1];
      case "literal":
        return [this.literal(operands[0], operands.subarray(at)), operands.length];
      case "string": {
        const [text, length] = readString(operands.subarray(at));
        return [`"${text.replace(/["\\]/g, "\\$&")}"`, length];
      }
      case "case": {
        const type = this.typeOf.get(operands[0])!;
        const length = Math.ceil(this.scalars.get(type)!.width / 32);
        return [`${this.literal(type, operands.subarray(at))} ${this.id(operands[at + length])}`, length + 1];
      }
      default:
        return [spellEnumerant(kind, operands[at]), 1];
    }
  }
}

export function disassemble(words: Uint32Array): string {
  const disassembler = new Disassembler();
  for (const [opcode, operands] of instructionsOf(words)) disassembler.survey(opcode, operands);
  let text = `; SPIR-V\n; Version: ${words[1] >> 16}.${(words[1] >> 8) & 255}\n`;
  for (const [opcode, operands] of instructionsOf(words)) text += disassembler.line(opcode, operands);
  return text;
}
