// How the ops of each dialect take part in memory promotion.
export {}; // PLACEHOLDER
