// The arith dialect.
export * from "./constant.ts";
export * from "./float.ts";
export * from "./integer.ts";
