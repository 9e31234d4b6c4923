// The vector dialect.
export {}; // PLACEHOLDER
