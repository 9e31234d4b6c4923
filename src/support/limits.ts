// Bounds past which narrowc answers with a located error, so that no input exhausts the stack, memory or the user.

/** Regions, types and attributes inside one another. */
export const MAX_NESTING = 512;
/** The bytes that short text may stand for: the names in one type or attribute, or the signs of a file's constants. */
export const MAX_IMPLIED_BYTES = 2 ** 24;
/** Bits of an integer that is emulated or folded. */
export const MAX_EMULATED_WIDTH = 4096;
/** The scalars that one vector or aggregate value may be split into. */
export const MAX_PARTS = 65_536;
/** The bytes of one copy, or of one aggregate load or store, that promotion takes apart. Larger ones stay in memory. */
export const MAX_SPLIT_BYTES = 1024;
/** The default for `Ir.maxGrowth`: ops that passes may create beyond eight for each one read. */
export const MAX_GROWTH = 8_000_000;
