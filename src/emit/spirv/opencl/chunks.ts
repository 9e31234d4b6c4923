// Restates an array that is too long for one instruction to list as a struct of shorter ones, with the same layout.
import { type Contents, memberType } from "../../../dialects/llvm/index.ts";
import { intern } from "../../../ir/interned.ts";
import { arrayType, structType, type Type } from "../../../ir/types.ts";
import { LONGEST_LISTED } from "../words.ts";

const CHUNK = 1 << 15;
const restated = new Map<Type, Type>();

export function chunkedType(type: Type): Type {
  return intern(restated, type, () => {
    if (type.kind === "struct" && !type.opaque)
      return structType(type.members.map(chunkedType), type.packed, type.name);
    if (type.kind !== "array") return type;
    const element = chunkedType(type.element);
    if (type.length <= LONGEST_LISTED) return arrayType(type.length, element);
    const rest = type.length % CHUNK;
    const chunks = chunkedType(arrayType((type.length - rest) / CHUNK, arrayType(CHUNK, element)));
    return structType(rest ? [chunks, arrayType(rest, element)] : [chunks]);
  });
}

function listed(members: readonly Contents[], type: Type): Contents {
  return { kind: "members", type, members: members.map((member, i) => chunked(member, memberType(type, i)!)) };
}

/** `type` is the chunked one of the contents. */
export function chunked(contents: Contents, type: Type): Contents {
  if (contents.type === type) return contents;
  if (contents.kind !== "members") return { ...contents, type };
  const { members } = contents;
  if (contents.type.kind === type.kind) return listed(members, type);
  const whole = memberType(type, 0)!;
  const rest = memberType(type, 1);
  const count = Math.floor(members.length / CHUNK);
  const chunks = Array.from({ length: count }, (_, i) =>
    listed(members.slice(i * CHUNK, (i + 1) * CHUNK), memberType(whole, i)!),
  );
  return listed([listed(chunks, whole), ...(rest ? [listed(members.slice(count * CHUNK), rest)] : [])], type);
}
