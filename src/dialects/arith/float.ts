// arith's float ops.
export {}; // PLACEHOLDER
