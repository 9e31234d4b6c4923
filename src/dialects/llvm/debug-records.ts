// The llvm dialect's attributes for debug info.
import type { AttrParser } from "../../text/attr-parser.ts";
import {
  attribute,
  boolean,
  bracketed,
  count,
  defaulted,
  type Field,
  flag,
  integer,
  keyword,
  listOf,
  nested,
  RecordDef,
  required,
  symbolic,
  text,
} from "./record.ts";

const node = (name: string, fields: Record<string, Field>): RecordDef =>
  new RecordDef(`di_${name}`, fields, { aliased: true });

/** `DW_OP_plus_uconst(4)`, kept as its text. */
const operation: Field = {
  read(p: AttrParser) {
    const opcode = p.keyword("a DWARF operation");
    return p.sees("(")
      ? `${opcode}(${p.list("(", ")", () => (p.seesNumber ? p.bigInteger() : p.keyword())).join(", ")})`
      : opcode;
  },
  spell: String,
};

/** Flags with `|` between, which are put in the order of `all`. */
function flagSet(all: string): Field {
  return {
    ...symbolic,
    read(p) {
      const given = String(symbolic.read(p))
        .split("|")
        .map((each) => each.trim());
      return (
        all
          .split(/\s+/)
          .filter((each) => given.includes(each))
          .join("|") || undefined
      );
    },
  };
}

export const expression = new RecordDef(
  "di_expression",
  { operations: bracketed("[", "]", operation) },
  { separator: "," },
);
export const file = new RecordDef("di_file", { name: text, directory: text }, { aliased: true, separator: " in " });

// Fields that many nodes have.
const [name, tag, line, scope, type] = [text, keyword, count, attribute, attribute];
const [sizeInBits, alignInBits] = [count, count];
const flags = flagSet(`Private Protected Public FwdDecl AppleBlock ReservedBit4 Virtual Artificial Explicit Prototyped
  ObjcClassComplete ObjectPointer Vector StaticMember LValueReference RValueReference ExportSymbols SingleInheritance
  MultipleInheritance VirtualInheritance IntroducedVirtual BitField NoReturn TypePassByValue TypePassByReference EnumClass
  Thunk NonTrivial BigEndian LittleEndian AllCallsDescribed`);
const subprogramFlags = flagSet(
  "Virtual PureVirtual LocalToUnit Definition Optimized Pure Elemental Recursive MainSubprogram Deleted ObjCDirect",
);
const formula = nested(() => expression);
const nodes = listOf(attribute);
const inFile = nested(() => file);
/** A node that holds itself has a `recId`, and a stub with the same one stands in the inner place. */
const recursive = { recId: attribute, isRecSelf: flag };
const bounds = { count: attribute, lowerBound: attribute, upperBound: attribute, stride: attribute };

export const nullType = node("null_type", {});
export const basicType = node("basic_type", { tag, name, sizeInBits, encoding: keyword });
export const subroutineType = node("subroutine_type", { callingConvention: keyword, types: nodes });
export const subrange = new RecordDef("di_subrange", bounds);
export const genericSubrange = new RecordDef("di_generic_subrange", bounds);
export const annotation = new RecordDef("di_annotation", { name: required(text), value: required(text) });
export const namespace = node("namespace", { name, scope, exportSymbols: required(boolean) });
export const label = node("label", { scope: required(scope), name, file: inFile, line });
export const lexicalBlock = node("lexical_block", { scope: required(scope), file: inFile, line, column: count });
export const lexicalBlockFile = node("lexical_block_file", {
  scope: required(scope),
  file: inFile,
  discriminator: required(integer),
});
export const commonBlock = node("common_block", { scope: required(scope), decl: attribute, name, file: inFile, line });

export const derivedType = node("derived_type", {
  tag,
  name,
  baseType: type,
  sizeInBits,
  alignInBits,
  offsetInBits: count,
  dwarfAddressSpace: integer,
  extraData: attribute,
});

export const compositeType = node("composite_type", {
  ...recursive,
  tag,
  name,
  file: inFile,
  line,
  scope,
  baseType: type,
  flags,
  sizeInBits,
  alignInBits,
  dataLocation: formula,
  rank: formula,
  allocated: formula,
  associated: formula,
  elements: nodes,
});

export const stringType = node("string_type", {
  tag,
  name,
  sizeInBits,
  alignInBits,
  stringLength: attribute,
  stringLengthExp: formula,
  stringLocationExp: formula,
  encoding: keyword,
});

export const compileUnit = node("compile_unit", {
  id: required(attribute),
  sourceLanguage: required(keyword),
  file: required(inFile),
  producer: text,
  isOptimized: required(boolean),
  emissionKind: required(keyword),
  nameTableKind: defaulted(keyword, "Default"),
  splitDebugFilename: text,
});

export const subprogram = node("subprogram", {
  ...recursive,
  id: attribute,
  compileUnit: nested(() => compileUnit),
  scope,
  name,
  linkageName: text,
  file: inFile,
  line,
  scopeLine: count,
  subprogramFlags,
  type: nested(() => subroutineType),
  retainedNodes: nodes,
  annotations: nodes,
});

export const module = node("module", {
  file: inFile,
  scope,
  name,
  configMacros: text,
  includePath: text,
  apinotes: text,
  line,
  isDecl: flag,
});

export const importedEntity = node("imported_entity", {
  tag,
  scope: required(scope),
  entity: required(attribute),
  file: inFile,
  line,
  name,
  elements: nodes,
});

export const localVariable = node("local_variable", {
  scope: required(scope),
  name,
  file: inFile,
  line,
  arg: count,
  alignInBits,
  type,
  flags,
});

export const globalVariable = node("global_variable", {
  scope,
  name,
  linkageName: text,
  file: required(inFile),
  line: required(integer),
  type: required(type),
  isLocalToUnit: flag,
  isDefined: flag,
  alignInBits,
});

export const globalVariableExpression = node("global_variable_expression", {
  var: required(nested(() => globalVariable)),
  expr: formula,
});
