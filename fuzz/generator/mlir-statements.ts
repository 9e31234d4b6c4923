// Statements that only MLIR has: structured control flow and memrefs.
import { carriedTypes, MAX_DEPTH } from "./flow.ts";
import { listed, type MlirWriter, spell, typesOf } from "./mlir.ts";
import type { Scope, Statement } from "./scope.ts";
import { i32, type Numeric, type Value, withLanes } from "./types.ts";
import { use } from "./writer.ts";

type MlirScope = Scope<MlirWriter>;

/** Writes a region's statements, and gives values like `results` from its end. */
function region(scope: MlirScope, given: readonly Value[], results: readonly Value[]): Value[] {
  const { mayBranch } = scope;
  scope.mayBranch = false;
  const values = scope.nested(given, () => results.map(({ type }) => scope.get(type)));
  scope.mayBranch = mayBranch;
  return values;
}

function yielding(scope: MlirScope, given: readonly Value[], results: readonly Value[], close = "}"): void {
  scope.writer.line(`scf.yield ${listed(region(scope, given, results))} ${close}`);
}

/** `write` gets the op's results, and the text that defines them. */
function structured(write: (scope: MlirScope, results: Value[], head: string) => void): Statement<MlirWriter> {
  return (scope) => {
    if (scope.depth >= MAX_DEPTH) return;
    const results = carriedTypes(scope).map((type) => scope.writer.fresh(type));
    write(scope, results, `${results.map(({ text }) => text).join(", ")} = scf.`);
    for (const result of results) scope.keep(result);
  };
}

const alike = ({ writer }: MlirScope, values: readonly Value[]): Value[] =>
  values.map(({ type }) => writer.fresh(type));
const assigned = (names: readonly Value[], values: readonly Value[]): string =>
  names.map(({ text }, i) => `${text} = ${use(values[i])}`).join(", ");

const ifElse = structured((scope, results, head) => {
  scope.writer.line(`${head}if ${use(scope.condition())} -> (${typesOf(results)}) {`);
  yielding(scope, [], results, "} else {");
  yielding(scope, [], results);
});

const indexSwitch = structured((scope, results, head) => {
  scope.writer.line(`${head}index_switch ${scope.writer.index(scope.below(4))} -> ${typesOf(results)} case 2 {`);
  yielding(scope, [], results, "} case 0 {");
  yielding(scope, [], results, "} default {");
  yielding(scope, [], results);
});

const forLoop = structured((scope, results, head) => {
  const { random, writer } = scope;
  const [counter, carried] = [writer.fresh(i32), alike(scope, results)];
  const initial = assigned(
    carried,
    results.map(({ type }) => scope.get(type)),
  );
  const [from, to, step] = [
    scope.number(i32, random.between(-2, 2)),
    scope.below(5),
    scope.number(i32, random.between(1, 2)),
  ].map(use);
  writer.line(
    `${head}for ${counter.text} = ${from} to ${to} step ${step} iter_args(${initial}) -> (${typesOf(results)}) : i32 {`,
  );
  yielding(scope, [counter, ...carried], results);
});

const whileLoop = structured((scope, results, head) => {
  const { writer } = scope;
  const state = [writer.fresh(i32), ...results];
  const [before, after] = [alike(scope, state), alike(scope, state)];
  const initial = assigned(before, [scope.below(4), ...results.map(({ type }) => scope.get(type))]);
  writer.line(`${state[0].text}, ${head}while (${initial}) : (${typesOf(state)}) -> (${typesOf(state)}) {`);
  const passed = region(scope, before.slice(1), results);
  const goesOn = writer.compare("ne", before[0] as Value<Numeric>, scope.number(i32, 0));
  writer.line(`scf.condition(${use(goesOn)}) ${listed([before[0], ...passed])} } do {`);
  writer.begin({ label: "body", parameters: after });
  const left = writer.apply("subi", [after[0] as Value<Numeric>, scope.number(i32, 1)]);
  writer.line(`scf.yield ${listed([left, ...region(scope, after.slice(1), results)])} }`);
});

/** An array that is filled, changed, perhaps under a condition, and read. */
function array(scope: MlirScope): void {
  const { random, writer } = scope;
  const [element, length] = [withLanes(scope.numeric(), 0), random.between(1, 4)];
  const type = `memref<${length}x${spell(element)}>`;
  const name = writer.define(i32, `memref.alloca() : ${type}`).text;
  const store = (at: number | Value): string =>
    `memref.store ${use(scope.get(element))}, ${name}[${writer.index(at)}] : ${type}`;
  for (let i = 0; i < length; i++) writer.line(store(i));
  scope.statements(2);
  const change = store(scope.position(length));
  writer.line(random.oneIn(2) ? change : `scf.if ${use(scope.condition())} { ${change} }`);
  scope.keep(writer.define(element, `memref.load ${name}[${writer.index(scope.position(length))}] : ${type}`));
}

export const MLIR_STATEMENTS: readonly Statement<MlirWriter>[] = [
  ifElse,
  indexSwitch,
  forLoop,
  whileLoop,
  array,
  array,
];
