// The memref dialect.
export {}; // PLACEHOLDER
