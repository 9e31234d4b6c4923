// Turns the metadata of alias analysis into attributes: type-based tags, scopes and access groups.
import * as records from "../../dialects/llvm/records.ts";
import { type Attr, stringAttr } from "../../ir/attributes.ts";
import { intern } from "../../ir/interned.ts";
import { asNode, asNumber, asText, type Datum, type Node } from "../metadata.ts";
import type { DebugNodes } from "./debug-nodes.ts";

export class AliasInfo {
  private readonly types = new Map<Node, Attr | undefined>();

  constructor(private readonly nodes: DebugNodes) {}

  /** Undefined for a tag of another form than base, access and offset. */
  tag(node: Node): Attr | undefined {
    const [base, access, offset, constant] = node.items;
    const params = {
      base_type: this.type(base),
      access_type: this.type(access),
      offset: asNumber(offset),
      constant: asNumber(constant) ? true : undefined,
    };
    return records.tbaaTag.isComplete(params) ? records.tbaaTag.of(params) : undefined;
  }

  private type(datum: Datum): Attr | undefined {
    const node = asNode(datum);
    return node && intern(this.types, node, () => this.nodes.within(node, () => this.describe(node)));
  }

  private describe({ items }: Node): Attr | undefined {
    const id = asText(items[0]);
    if (items.length <= 1) return records.tbaaRoot.of({ id });
    const members: Attr[] = [];
    for (let i = 1; i < items.length; i += 2) {
      const type = this.type(items[i]);
      if (!type || id === undefined) return undefined;
      members.push(records.tbaaMember.of({ type, offset: asNumber(items[i + 1]) ?? 0 }));
    }
    return records.tbaaTypeDesc.of({ id, members });
  }

  /** A scope or domain is named by a string, or else is equal only to itself. */
  private idOf(node: Node): Attr {
    const name = asText(node.items[0]);
    return name === undefined ? this.nodes.idOf(node) : stringAttr(name);
  }

  scopes(list: Node): Attr[] {
    return list.nodes.flatMap((scope) => {
      const owner = asNode(scope.items[1]);
      const domain =
        owner && records.aliasScopeDomain.of({ id: this.idOf(owner), description: asText(owner.items[1]) });
      return domain ? records.aliasScope.of({ id: this.idOf(scope), domain, description: asText(scope.items[2]) }) : [];
    });
  }

  /** One group, or a list of them. */
  accessGroups(node: Node): Attr[] {
    return (node.items.length ? node.nodes : [node]).map((group) =>
      records.accessGroup.of({ id: this.nodes.idOf(group) }),
    );
  }
}
