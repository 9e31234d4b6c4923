// Checks one op against its declaration.
import type { Dict } from "./dict.ts";
import { type AttrList, signatureOf } from "./functions.ts";
import type { Op } from "./handles.ts";
import type { Ir } from "./ir.ts";
import { type NamedValueSpec, type OpDef, Trait } from "./op-def.ts";
import { SEGMENT_SIZES, segmentStart } from "./segments.ts";
import { i1, type Type, withScalar } from "./types.ts";

const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

function attributeFault(def: OpDef, attrs: Dict): string | undefined {
  for (const name of def.requiredAttrs) if (!attrs.has(name)) return `requires attribute '${name}'`;
  for (let i = 0; i < attrs.size; i++) {
    const spec = def.attrs.get(attrs.names[i]);
    if (spec && !spec.accepts(attrs.values[i]))
      return `attribute '${attrs.names[i]}' failed to satisfy constraint: ${spec.summary}`;
  }
  return undefined;
}

function countFault(specs: readonly NamedValueSpec[], found: number, noun: string): string | undefined {
  if (found === specs.length) return undefined;
  const least = specs.filter((spec) => !spec.count).length;
  const most = specs.some((spec) => spec.count === "variadic") ? Infinity : specs.length;
  if (found >= least && found <= most) return undefined;
  const bound = least === most ? "" : found < least ? "at least " : "at most ";
  return `expected ${bound}${plural(found < least ? least : most, noun)}, but found ${found}`;
}

/** Depends only on the op's shape, so the verifier can remember that it passed. */
export function declarationFault(ir: Ir, op: Op, def: OpDef): string | undefined {
  const fault = signatureFault(def, ir.attrs(op), ir.types(ir.operands(op)), ir.types(ir.results(op)));
  if (fault) return fault;
  if (def.regions !== "variadic" && ir.regionCount(op) !== def.regions)
    return `requires ${plural(def.regions, "region")}`;
  if (def.successors !== "variadic" && ir.edgeCount(op) !== def.successors)
    return `requires ${plural(def.successors, "successor")} but found ${ir.edgeCount(op)}`;
  return def.has(Trait.Function) ? entryFault(ir, op) : undefined;
}

function signatureFault(
  def: OpDef,
  attrs: Dict,
  operands: readonly Type[],
  results: readonly Type[],
): string | undefined {
  const fault =
    attributeFault(def, attrs) ??
    countFault(def.operands, operands.length, "operand") ??
    countFault(def.results, results.length, "result");
  if (fault) return fault;
  const sizes = def.isSegmented ? (attrs.ints(SEGMENT_SIZES) ?? []) : undefined;
  if (sizes && !fitsSegments(def.operands, sizes, operands.length)) {
    return `requires '${SEGMENT_SIZES}' with ${def.operands.length} sizes that add up to its ${operands.length} operands`;
  }
  const inputs = specsOf(def.operands, operands.length, sizes);
  const outputs = specsOf(def.results, results.length);
  return (
    constraintFault(inputs, operands, "operand") ??
    constraintFault(outputs, results, "result") ??
    (def.hasDerivedTypes ? derivedFault(inputs.concat(outputs), operands.concat(results)) : undefined) ??
    (def.has(Trait.Elementwise) ? shapeFault(operands, results) : undefined)
  );
}

function fitsSegments(specs: readonly NamedValueSpec[], sizes: readonly number[], total: number): boolean {
  const fits = (size: number, i: number): boolean =>
    size === 1 || (specs[i].count === "variadic" ? size >= 0 : size === 0 && !!specs[i].count);
  return (
    sizes.length === specs.length && sizes.every(fits) && segmentStart(specs, specs.length, total, sizes) === total
  );
}

/** The declaration of each of `count` operands or results. */
function specsOf(
  specs: readonly NamedValueSpec[],
  count: number,
  sizes?: readonly number[],
): readonly NamedValueSpec[] {
  if (!sizes && count === specs.length) return specs;
  const each: NamedValueSpec[] = [];
  for (let i = 0; i < specs.length; i++)
    while (each.length < segmentStart(specs, i + 1, count, sizes)) each.push(specs[i]);
  return each;
}

function constraintFault(specs: readonly NamedValueSpec[], types: readonly Type[], noun: string): string | undefined {
  for (let i = 0; i < types.length; i++) {
    if (!specs[i].accepts(types[i])) return `${noun} #${i} must be ${specs[i].summary}, but got '${types[i]}'`;
  }
  return undefined;
}

function derivedFault(specs: readonly NamedValueSpec[], types: readonly Type[]): string | undefined {
  const sources = new Map<string | undefined, Type>();
  for (let i = specs.length - 1; i >= 0; i--) sources.set(specs[i].name, types[i]);
  for (const [i, { name, source, derive }] of specs.entries()) {
    const from = sources.get(source);
    const wanted = from ? (derive?.(from) ?? from) : types[i];
    if (types[i] !== wanted)
      return `requires '${name}' to have type '${wanted}' to match '${source}', but got '${types[i]}'`;
  }
  return undefined;
}

function shapeFault(operands: readonly Type[], results: readonly Type[]): string | undefined {
  const shapes = (types: readonly Type[]): Type[] => types.map((type) => withScalar(type, i1));
  const shaped = shapes(operands).filter((shape) => shape !== i1);
  const all = [...(shaped.length ? shaped : [i1]), ...shapes(results)];
  return all.every((shape) => shape === all[0]) ? undefined : "requires the same shape for all operands and results";
}

/** The op's place, blocks and edges. */
export function structureFault(ir: Ir, op: Op, def: OpDef): string | undefined {
  if (def.has(Trait.Terminator) && ir.nextOp(op)) return "must be the last operation in the parent block";
  if (def.parents) {
    const parent = ir.parent(op);
    if (!parent || !def.parents.includes(ir.def(parent).name))
      return `expects parent op ${def.parents.length > 1 ? "to be one of " : ""}'${def.parents.join(", ")}'`;
  }
  for (let i = 0, edges = ir.edgeCount(op); i < edges; i++) {
    const edge = ir.edge(op, i);
    const args = ir.args(ir.target(edge));
    if (ir.edgeArgCount(edge) !== args.length)
      return `branch has ${ir.edgeArgCount(edge)} operands for successor #${i}, but target block has ${args.length}`;
    for (let k = 0; k < args.length; k++) {
      if (ir.typeId(ir.edgeArg(edge, k)) !== ir.typeId(args[k]))
        return `type mismatch for bb argument #${k} of successor #${i}`;
    }
  }
  for (let i = 0; def.has(Trait.SingleBlock) && i < ir.regionCount(op); i++) {
    const entry = ir.firstBlock(ir.region(op, i));
    if (entry && ir.nextBlock(entry)) return `expects region #${i} to have 0 or 1 blocks`;
  }
  return undefined;
}

function attrListFault(attrs: Dict, list: AttrList, count: number): string | undefined {
  const dicts = attrs.find(list, "array")?.elements;
  if (!dicts) return undefined;
  if (dicts.length !== count || dicts.some((each) => each.kind !== "dict"))
    return `expects '${list}' to hold ${plural(count, "dictionary attribute")}`;
  const hasBareName = dicts.some((each) => (each as Dict).names.some((name) => !name.includes(".")));
  return hasBareName ? `${list === "arg_attrs" ? "arguments" : "results"} may only have dialect attributes` : undefined;
}

function entryFault(ir: Ir, func: Op): string | undefined {
  const { inputs, results } = signatureOf(ir, func);
  const fault =
    attrListFault(ir.attrs(func), "arg_attrs", inputs.length) ??
    attrListFault(ir.attrs(func), "res_attrs", results.length);
  const entry = ir.firstBlock(ir.region(func));
  if (fault || !entry) return fault;
  const args = ir.args(entry);
  if (args.length < inputs.length || (args.length > inputs.length && !ir.def(func).has(Trait.ExtraArgs)))
    return `entry block must have ${inputs.length} arguments to match function signature`;
  for (let i = 0; i < inputs.length; i++) {
    if (ir.type(args[i]) === inputs[i]) continue;
    return `type of entry block argument #${i}('${ir.type(args[i])}') must match the type of the corresponding argument in function signature('${inputs[i]}')`;
  }
  return undefined;
}

/** For an op's own verifier: the first way in which `found` differs from `wanted`. */
export function typeListFault(what: string, found: readonly Type[], wanted: readonly Type[]): string | undefined {
  if (found.length !== wanted.length) return `has ${plural(found.length, what)}, but should have ${wanted.length}`;
  for (let i = 0; i < found.length; i++)
    if (found[i] !== wanted[i]) return `${what} #${i} has type '${found[i]}', but should have '${wanted[i]}'`;
  return undefined;
}
