// Damages the project's own inputs. Whatever is left must give a result or a located error.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import { CompileError, compile, type Ir, parse, print } from "../src/index.ts";
import { intern } from "../src/ir/interned.ts";
import { Random } from "../src/support/random.ts";
import { type Campaign, describe, type Fault } from "./campaign.ts";
import { Batch, generate, type Language, LLVM_FLOATS } from "./generator/index.ts";
import { flagsOf, SETTINGS } from "./programs.ts";

const LONGEST = 3000;
const PATIENCE_MS = 60_000;
const TOKEN = /"[^"\n]*"|[%@^#!]?[\w.$-]+|\s+|./gs;
const ODDITIES =
  `0 1 -1 3 64 65 255 65536 2147483648 4294967296 -9223372036854775808 99999999999999999999999 0x 1e999 i0 i1
  i4097 i8388608 ui8 index f80 none void label token poison undef null ? [ ] ( ) { } < > " \\ , : = * ... \0 \xff \r`.split(
    /[ \n]+/,
  );

type Tokens = readonly string[];

/** Tokens of one kind can often stand in for each other, so that the mutant gets past the parser. */
function kindOf(token: string): string {
  if (/^([su]?i\d+|b?f\d\w*|index|half|bfloat|float|double|ptr)$/.test(token)) return "type";
  return /^[%@^#!"\s]/.exec(token)?.[0] ?? (/^-?\d/.test(token) ? "number" : (/^\w+\.|^\w/.exec(token)?.[0] ?? "mark"));
}

/** Files of IR, cut at their separators, and the IR that tests hold in template strings. */
function* projectTexts(): Generator<string> {
  for (const folder of ["examples", "test"]) {
    for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" }).sort()) {
      if (!/\.(ll|mlir|ts)$/.test(name)) continue;
      const text = readFileSync(join(folder, name), "latin1");
      yield* name.endsWith(".ts") ? text.split("`") : text.replace(/^\s*(\/\/ [^-]|;).*\n/gm, "").split("// -----");
    }
  }
}

/** The result, or undefined after a located error. */
function unlessRefused<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof CompileError && error.diagnostics[0].line > 0) return undefined;
    throw error;
  }
}

class Corpus {
  private readonly inputs: Tokens[] = [];
  private readonly kinds = new Map<string, string[]>();

  constructor(
    readonly language: Language,
    texts: readonly string[],
  ) {
    for (const text of texts) {
      if (text.length > LONGEST || !/^\s*(define|@|module|func|llvm|gpu|")/m.test(text)) continue;
      if (unlessRefused(() => parse(text, { language }))) this.inputs.push(text.match(TOKEN)!);
    }
    for (const token of new Set(this.inputs.flat())) intern(this.kinds, kindOf(token), () => []).push(token);
  }

  mutant(random: Random): Uint8Array {
    let tokens = random.pick(this.inputs);
    do tokens = this.mutate(random, tokens);
    while (tokens.length && random.oneIn(3));
    return Buffer.from(tokens.join(""), "latin1");
  }

  private mutate(random: Random, tokens: Tokens): Tokens {
    let at = random.below(tokens.length);
    if (!tokens[at].trim() && at > 0) at--;
    const [token, kind] = [tokens[at], kindOf(tokens[at])];
    const foreign = random.pick(this.kinds.get(kind) ?? ODDITIES);
    const everywhere = (replacement: string): Tokens => tokens.map((each) => (each === token ? replacement : each));
    const stretch = (from: Tokens): Tokens => from.slice(random.below(from.length)).slice(0, random.between(1, 12));
    const lineOf = (from: Tokens): string => random.pick(from.join("").split(/^/m));
    const editLines = (removed: number, ...added: string[]): Tokens => {
      const lines = tokens.join("").split(/^/m);
      return (
        lines
          .toSpliced(random.below(lines.length), removed, ...added)
          .join("")
          .match(TOKEN) ?? []
      );
    };
    return random.pick([
      () => tokens.with(at, random.pick(tokens.filter((each) => kindOf(each) === kind))),
      () => tokens.with(at, foreign),
      () => tokens.with(at, random.pick(ODDITIES)),
      () => everywhere(foreign),
      () => everywhere(random.pick(ODDITIES)),
      () => tokens.toSpliced(at, random.between(1, 6)),
      () => tokens.toSpliced(at, random.below(4), ...stretch(random.oneIn(2) ? tokens : random.pick(this.inputs))),
      () =>
        tokens.with(at, [...token].with(random.below(token.length), String.fromCharCode(random.below(256))).join("")),
      () => tokens.slice(0, at),
      () => editLines(1),
      () => editLines(random.below(2), lineOf(random.oneIn(2) ? tokens : random.pick(this.inputs))),
    ])();
  }
}

function checkRoundTrip(ir: Ir): void {
  const printed = print(ir);
  const reread = unlessRefused(() => print(parse(printed, { language: "mlir" })));
  if (reread === undefined) parse(printed, { file: "<printed>", language: "mlir" });
  if (reread !== printed) throw new Error(`it prints differently the second time:\n${printed}\n${reread}`);
}

export function mutations(): Campaign {
  const generated = Array.from({ length: 80 }, (_, seed) =>
    new Batch([generate(seed, { floats: LLVM_FLOATS }, 2)]).kernel(),
  );
  const texts = [...projectTexts(), ...generated];
  const corpora = (["llvm", "mlir"] as const).map((language) => new Corpus(language, texts));
  const counts = { read: 0, compiled: 0 };
  let current: Omit<Fault, "problem">;

  function faultsAt(seed: number): Fault[] {
    const corpus = corpora[seed % 2];
    const [{ language }, text, setting] = [corpus, corpus.mutant(new Random(seed)), SETTINGS[seed % SETTINGS.length]];
    current = { seed, text, extension: language === "llvm" ? "ll" : "mlir" };
    try {
      const ir = unlessRefused(() => parse(text, { language, keepDetails: seed % 4 === 0 }));
      if (!ir) return [];
      counts.read++;
      checkRoundTrip(ir);
      if (unlessRefused(() => compile(ir, { ...setting, maxGrowth: 100_000 }))) counts.compiled++;
      return [];
    } catch (error) {
      return [{ ...current, problem: `${flagsOf(setting)}: ${describe(error)}` }];
    }
  }

  return {
    stride: 200,
    run(seeds) {
      try {
        // Only a script's timeout can stop a loop that never yields.
        return runInNewContext("work()", { work: () => seeds.flatMap(faultsAt) }, { timeout: PATIENCE_MS });
      } catch (error) {
        return [{ ...current, problem: describe(error) }];
      }
    },
    summary: () => `${counts.read} were read, ${counts.compiled} compiled`,
  };
}
