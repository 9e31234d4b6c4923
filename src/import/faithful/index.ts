// What the reader needs to keep all that mlir-translate keeps. It is passed in, so that a bundle which only compiles lacks it.
import { Details } from "./details.ts";
import { withCallAttributes } from "./function-attributes.ts";

export interface Faithful {
  readonly Details: typeof Details;
  readonly withCallAttributes: typeof withCallAttributes;
}

export const faithful: Faithful = { Details, withCallAttributes };
