// What only a faithful import keeps.
import type { Builder } from "../../ir/builder.ts";
import type { Dict } from "../../ir/dict.ts";
import type { Op } from "../../ir/handles.ts";
import type { FunctionAttribute } from "../attributes.ts";
import type { Body } from "../body.ts";
import type { Attachments, Metadata, Node } from "../metadata.ts";
import type { DebugInfo } from "../source-info.ts";
import type { Header } from "../symbols.ts";

export class Details {
  readonly debug: DebugInfo | undefined = undefined; // PLACEHOLDER
  constructor(
    readonly body: Body,
    readonly metadata: Metadata,
  ) {}
  callAttrs(attrs: Dict, _: readonly FunctionAttribute[]): Dict {
    return attrs;
  }
  functionAttrs(header: Header): Dict {
    return header.attrs;
  }
  declareScope(_: Node | undefined): void {}
  annotate(_op: Op, _kind: string, _node: Node): void {}
  describeGlobal(_op: Op, _: Attachments): void {}
  addComdats(_: Builder): void {}
  addModuleMetadata(_: Builder): void {}
}
