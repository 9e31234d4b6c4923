// Reads `--arg @FILE`: raw bytes, or a NumPy array.
import { type Given, type Packing, parseArgument, parseElement } from "../api/values.ts";
import { UsageError } from "../support/diagnostic.ts";
import { readBytes } from "./io.ts";

const NPY_MAGIC = "\x93NUMPY";

function parseNpy(file: Buffer, bigEndian: boolean): Given {
  if (file.length < 12 || file.toString("latin1", 0, 6) !== NPY_MAGIC) throw new UsageError("this is not a .npy file");
  const start = file[6] === 1 ? 10 + file.readUInt16LE(8) : 12 + file.readUInt32LE(8);
  const header = file.toString("latin1", 10, start);
  const [, order, kind, digits] = /'descr': *'([<>|=])([uifb])([1248])'/.exec(header) ?? [];
  const shape = /'shape': *\(([\d, ]*)\)/.exec(header)?.[1].match(/\d+/g) ?? [];
  if (!kind) throw new UsageError("expected a .npy array of integers, floats or booleans");
  if (/'fortran_order': *True/.test(header))
    throw new UsageError("the array is in Fortran order; save numpy.ascontiguousarray of it");
  const size = Number(digits);
  const expected = shape.reduce((product, each) => product * Number(each), size);
  const bytes = new Uint8Array(file.subarray(start));
  if (bytes.length !== expected)
    throw new UsageError(`the array should have ${expected} bytes, but has ${bytes.length}`);
  if ((order === ">") !== bigEndian)
    for (let at = 0; at < bytes.length; at += size) bytes.subarray(at, at + size).reverse();
  return { argument: { kind: "buffer", bytes }, element: parseElement(`${kind === "b" ? "u" : kind}${8 * size}`) };
}

/** `parseArgument`, and files too. */
export function readArgument(text: string, packing: Packing): Given {
  if (!text.startsWith("@")) return parseArgument(text, packing);
  const file = Buffer.from(readBytes(text.slice(1)));
  return text.endsWith(".npy")
    ? parseNpy(file, packing.bigEndian)
    : { argument: { kind: "buffer", bytes: new Uint8Array(file) } };
}
