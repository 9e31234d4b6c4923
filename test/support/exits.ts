// A run of early exits, for the tests of structuring and of what is written from it.

/** Blocks that leave with `%x * i` where `%x` is `i`. `end` spells how each leaves, and the last block is left open. */
export const exitRun = (count, end) =>
  Array.from(
    { length: count },
    (_, i) => `%k${i} = arith.constant ${i} : i32
    %c${i} = arith.cmpi eq, %x, %k${i} : i32
    cf.cond_br %c${i}, ^exit${i}, ^next${i}
  ^exit${i}:
    %r${i} = arith.muli %x, %k${i} : i32
    ${end(`%r${i}`)}
  ^next${i}:`,
  ).join("\n");
