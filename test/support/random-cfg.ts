// Seeded random control-flow graphs, as functions `(i32, i32) -> i32` whose result depends on the whole path taken.

function generator(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return (bound) => {
    state = (Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) + 0x297a2d39) | 0;
    return ((state ^ (state >>> 13)) >>> 0) % bound;
  };
}

/** For each block, its successors. Only a conditional branch goes backwards, so that it can run out of fuel. */
function randomEdges(below, count) {
  const [reach, backwards] = [1 + below(count), below(4)];
  const forward = (block) => Math.min(count - 1, block + 1 + below(reach));
  return Array.from({ length: count }, (_, block) => {
    const kind = below(12);
    if (block === count - 1 || (block > 0 && kind === 0)) return [];
    if (kind === 1) return [forward(block)];
    if (kind === 2) return [block + 1, ...Array.from({ length: 2 + below(4) }, () => forward(block))];
    return [block > 0 && below(8) < backwards ? Math.max(1, block - below(reach)) : forward(block), block + 1];
  });
}

function strictDominators(edges) {
  const reachedWithout = (removed) => {
    const reached = new Set(removed === 0 ? [] : [0]);
    for (const block of reached) for (const next of edges[block]) if (next !== removed) reached.add(next);
    return reached;
  };
  const reached = edges.map((_, block) => reachedWithout(block));
  const all = [...reachedWithout(-1)];
  return edges.map((_, block) => (all.includes(block) ? all.filter((d) => d !== block && !reached[d].has(block)) : []));
}

/**
 * The blocks of a function that has `%x` and `%y`. `finish` ends a path with the value named, and `extra` may add ops to
 * a block. Some branches depend on `%y` alone.
 */
export function randomBlocks(seed, finish, extra = (_block) => "") {
  const below = generator(seed);
  const edges = randomEdges(below, 2 + below(seed % 5 ? 12 : 45));
  const dominators = strictDominators(edges);
  const blocks = edges.map((targets, b) => {
    const earlier = () => {
      const d = dominators[b][below(dominators[b].length || 1)];
      return d === undefined ? "%x" : `%${"hsa"[below(3)]}${d}`;
    };
    const first = () => [`%h${b}`, `%s${b}`, earlier()][below(3)];
    const passed = new Map();
    const to = (target) => {
      if (!passed.has(target) || !below(4)) passed.set(target, `${first()}, %h${b}, %u${b}, %g${b}`);
      return `^b${target}(${passed.get(target)} : i32, i32, i32, i32)`;
    };
    const subject = `%${below(3) ? "h" : "u"}${b}`;
    const terminators = {
      0: () => finish(`%h${b}`),
      1: () => `cf.br ${to(targets[0])}`,
      2: () => `%t${b} = arith.cmpi ult, ${subject}, %half : i32
        %l${b} = arith.cmpi sgt, %g${b}, %zero : i32
        %c${b} = arith.andi %t${b}, %l${b} : i1
        cf.cond_br %${targets[0] <= b ? "c" : "t"}${b}, ${to(targets[0])}, ${to(targets[1])}`,
      many: () => `%c${b} = arith.shrui ${subject}, %top : i32
        cf.switch %c${b} : i32, [${targets.map((target, i) => `${i ? i : "default"}: ${to(target)}`).join(", ")}]`,
    };
    return `^b${b}(%a${b}: i32, %s${b}: i32, %w${b}: i32, %f${b}: i32):
      %k${b} = arith.constant ${below(2 ** 30) * 2 + 1} : i32
      %m${b} = arith.xori %s${b}, ${earlier()} : i32
      %n${b} = arith.muli %m${b}, %k${b} : i32
      %h${b} = arith.addi %n${b}, %a${b} : i32
      %u${b} = arith.muli %w${b}, %k${b} : i32
      %g${b} = arith.subi %f${b}, %one : i32
      ${extra(b)}
      ${(terminators[targets.length] ?? terminators.many)()}`;
  });
  const constants = { zero: 0, one: 1, top: 29, fuel: 60, half: -(2 ** 31) };
  return `${Object.entries(constants)
    .map(([name, value]) => `%${name} = arith.constant ${value} : i32`)
    .join("\n")}
    cf.br ^b0(%x, %y, %y, %fuel : i32, i32, i32, i32)
    ${blocks.join("\n")}`;
}

export const randomFunction = (seed, name = "f") =>
  `func.func @${name}(%x: i32, %y: i32) -> i32 {\n${randomBlocks(seed, (value) => `return ${value} : i32`)}\n}`;
