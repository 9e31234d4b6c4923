// The fields of each record in storage. An op's operands, results, regions and edges are each a run of consecutive handles.
// The field that is read most comes first, and is read with no offset.

export enum OpField {
  Def,
  Block,
  Previous,
  Next,
  Operands,
  OperandCount,
  Results,
  ResultCount,
  Attrs,
  Loc,
  Regions,
  Edges,
  Shape,
  Size,
}
/** `Owner` is the op of a result, or minus the block of an argument. `Position` is its index there. */
export enum ValueField {
  Type,
  Owner,
  FirstUse,
  Position,
  Size,
}
export enum UseField {
  Value,
  User,
  Previous,
  Next,
  Size,
}
export enum BlockField {
  Region,
  Previous,
  Next,
  FirstOp,
  LastOp,
  FirstPredecessor,
  Size,
}
export enum RegionField {
  /** In the first region of an op, and likewise in the first edge: how many the op has. */
  Siblings,
  Op,
  FirstBlock,
  LastBlock,
  Size,
}
export enum EdgeField {
  Siblings,
  Op,
  Target,
  Previous,
  Next,
  Args,
  ArgCount,
  Size,
}

/** In place of an op's block. */
export enum Place {
  Erased = -1,
}

/** `count` handles from `first` on. */
export function run<T extends number>(first: T, count: number): T[] {
  const handles = new Array<T>(count);
  for (let i = 0; i < count; i++) handles[i] = (first + i) as T;
  return handles;
}
