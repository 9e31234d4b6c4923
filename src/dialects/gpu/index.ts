// The gpu dialect.
export {}; // PLACEHOLDER
