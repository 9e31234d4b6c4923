// Reads a launch from text, as the command line and the playground give it.
import { checkArgument, checkCount, type Formal, formalsOf, resolveSizes } from "../interpreter/signature.ts";
import { type DataLayout, dataLayoutOf } from "../ir/data-layout.ts";
import type { Op } from "../ir/handles.ts";
import type { Ir } from "../ir/ir.ts";
import { UsageError } from "../support/diagnostic.ts";
import type { Launch, Size3 } from "../target/reflection.ts";
import { elementOf, type Given, packingOf, parseArgument } from "./values.ts";

type Reader = typeof parseArgument;

function parseSize(flag: string, text: string | undefined): Size3 | undefined {
  if (text === undefined) return undefined;
  if (!/^[1-9]\d{0,9}(,[1-9]\d{0,9}){0,2}$/.test(text))
    throw new UsageError(`${flag} takes one to three positive numbers, as in 256 or 16,16, but is given '${text}'`);
  const [x, y = 1, z = 1] = text.split(",").map(Number);
  return [x, y, z];
}

export function launchSizes(
  ir: Ir,
  entry: Op,
  { global, local }: { global?: string; local?: string },
): Pick<Launch, "global" | "local"> {
  return resolveSizes(ir, entry, parseSize("--global", global), parseSize("--local", local));
}

function parseFor(layout: DataLayout, formal: Formal, text: string, read: Reader): Given {
  const given = read(text, packingOf(layout));
  const { argument, element } = given;
  if (formal.kind !== "scalar" || argument.kind === "local") return given;
  // A struct that is passed by value may come from a file.
  if (text.startsWith("@")) return { argument: { kind: "scalar", bytes: argument.bytes } };
  const wanted = formal.type && elementOf(layout, formal.type);
  if (argument.kind !== "scalar" || !wanted || (wanted.width === element!.width && wanted.format === element!.format))
    return given;
  throw new UsageError(
    `it has type '${formal.type}', so write ${wanted.format ? "" : `u${wanted.width}:… or `}${wanted.name.replace(/^u/, "i")}:…`,
  );
}

export function parseArguments(
  ir: Ir,
  entry: Op,
  texts: readonly string[] = [],
  read: Reader = parseArgument,
): Given[] {
  const formals = formalsOf(ir, entry);
  const layout = dataLayoutOf(ir, entry);
  checkCount(ir, entry, formals, texts.length);
  return formals.map((formal, i) => {
    let given: Given;
    try {
      given = parseFor(layout, formal, texts[i], read);
    } catch (error) {
      const shown = texts[i].length > 40 ? `${texts[i].slice(0, 40)}…` : texts[i];
      throw error instanceof UsageError
        ? new UsageError(`--arg '${shown}', for ${formal.label}: ${error.message}`)
        : error;
    }
    checkArgument(formal, given.argument);
    return given;
  });
}
