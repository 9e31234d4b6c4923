// What the reader needs to keep all that mlir-translate keeps. It is passed in, so that a bundle which only compiles lacks it.
import { FaithfulBody } from "./body.ts";
import { Details } from "./details.ts";
import { readGroup, withCallAttributes } from "./function-attributes.ts";

export interface Faithful {
  readonly Body: typeof FaithfulBody;
  readonly Details: typeof Details;
  readonly readGroup: typeof readGroup;
  readonly withCallAttributes: typeof withCallAttributes;
}

export const faithful: Faithful = { Body: FaithfulBody, Details, readGroup, withCallAttributes };
