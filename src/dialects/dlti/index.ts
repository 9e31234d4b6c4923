// The dlti dialect.
export {}; // PLACEHOLDER
