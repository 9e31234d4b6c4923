// `narrowc/tools`: what helps in working on programs and passes, and is no part of compiling or running them.
export { type CheckOptions, type CheckResult, check, type Finding } from "./api/check/index.ts";
export { disassemble } from "./emit/spirv/disassemble.ts";
export { faithful } from "./import/faithful/index.ts";
export { passes as allPasses } from "./passes/index.ts";
