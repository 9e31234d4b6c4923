// The llvm dialect: its ops, and what passes need to read and make them.
export * from "./access.ts";
export * from "./aggregates.ts";
export * from "./arithmetic.ts";
export { assume, call, callIntrinsic, inlineAsm, invoke, unbundledOperands } from "./calls.ts";
export * from "./constants.ts";
export * from "./contents.ts";
export * from "./control.ts";
export * from "./effects.ts";
export * from "./enumerations.ts";
export * from "./exceptions.ts";
export * from "./intrinsics.ts";
export * from "./memory.ts";
export * from "./spaces.ts";
export * from "./symbols.ts";
export { isAggregate, isLlvmType, memberCount, memberType, targetType, typeAtPosition, voidType } from "./types.ts";
