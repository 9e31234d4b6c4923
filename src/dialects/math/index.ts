// The math dialect.
export {}; // PLACEHOLDER
