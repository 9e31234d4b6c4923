// The llvm dialect.
export {}; // PLACEHOLDER
