// Kernels in LLVM IR that each grow in one way. `make(n)` gives the text, and `size` is the larger `n` that is timed.
import { randomBelow } from "./inputs.mjs";

const times = (count, each, separator = "\n") => Array.from({ length: count }, (_, i) => each(i)).join(separator);
const BUFFER = "ptr addrspace(1)";

const module = (...entities) =>
  `target triple = "spir64"\ndeclare spir_func i64 @_Z13get_global_idj(i32)\n${entities.join("\n")}\n`;

/** The body computes `%result` from `%x0`, which is the invocation's own word of `%io`. */
const kernel = (
  body,
  { name = "k", parameters = "" } = {},
) => `define spir_kernel void @${name}(${BUFFER} %io, i32 %n${parameters}) {
entry:
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %mine = getelementptr inbounds i32, ${BUFFER} %io, i64 %id
  %x0 = load i32, ${BUFFER} %mine, align 4
${body}
  store i32 %result, ${BUFFER} %mine, align 4
  ret void
}`;

/** `count` steps, of which step `i` computes `%x(i + 1)`. */
const chain = (count, step) => `${times(count, step)}\n  %result = add i32 %x${count}, %n`;
const mix = (to, from, i) => `  ${to}.m = mul i32 ${from}, ${2 * i + 3}\n  ${to} = xor i32 ${to}.m, %n`;
const mixStep = (i) => mix(`%x${i + 1}`, `%x${i}`, i);
const helper = (name, body) => `define internal spir_func i32 @${name}(i32 %x, i32 %n) {\n${body}\n  ret i32 %r\n}`;
const callStep = (callee) => (i) => `  %x${i + 1} = call spir_func i32 @${callee(i)}(i32 %x${i}, i32 %n)`;

const diamond = (i) => `  %c${i} = icmp ult i32 %x${i}, ${i + 1}
  br i1 %c${i}, label %then${i}, label %else${i}
then${i}:
${mix(`%a${i}`, `%x${i}`, i)}
  br label %join${i}
else${i}:
  %b${i} = lshr i32 %x${i}, 1
  br label %join${i}
join${i}:
  %x${i + 1} = phi i32 [ %a${i}, %then${i} ], [ %b${i}, %else${i} ]`;

const loop = (i) => `  br label %before${i}
before${i}:
  br label %loop${i}
loop${i}:
  %y${i} = phi i32 [ %x${i}, %before${i} ], [ %x${i + 1}, %loop${i} ]
${mix(`%x${i + 1}`, `%y${i}`, i)}
  %c${i} = icmp ult i32 %x${i + 1}, %n
  br i1 %c${i}, label %loop${i}, label %after${i}
after${i}:`;

/** Tests that each may leave for a block of their own, which goes on to `%done`. */
const exits = (count, next) => `${times(
  count,
  (i) => `${mixStep(i).replace(/%x0\b/, "%y")}
  %c${i} = icmp eq i32 %x${i + 1}, ${i}
  br i1 %c${i}, label %exit${i}, label %on${i}
exit${i}:
${times(4, (k) => mix(`%e${i}.${k + 1}`, k ? `%e${i}.${k}` : `%x${i + 1}`, i + k))}
  store i32 %e${i}.4, ${BUFFER} %io, align 4
  br label %done
on${i}:`,
)}
  br label ${next}
done:
  %result = phi i32 ${times(count, (i) => `[ %e${i}.4, %exit${i} ]`, ", ")}`;

/** Ifs within ifs, `depth` deep, whose labels start with `nest`. */
const nest = (depth) => (nest) =>
  `${times(
    depth,
    (i) => `${mix(`%v${nest}.${i}`, i ? `%v${nest}.${i - 1}` : `%x${nest}`, i)}
  %c${nest}.${i} = icmp ugt i32 %v${nest}.${i}, %n
  br i1 %c${nest}.${i}, label %in${nest}.${i}, label %out${nest}.${i}
in${nest}.${i}:`,
  )}
${times(depth, (k) => {
  const i = depth - 1 - k;
  return `  br label %out${nest}.${i}\nout${nest}.${i}:\n  store i32 %v${nest}.${i}, ${BUFFER} %io, align 4`;
})}
  %x${nest + 1} = load i32, ${BUFFER} %io, align 4`;

const bigSwitch = (count) => `  switch i32 %x0, label %done [ ${times(count, (i) => `i32 ${3 * i}, label %case${i}`)} ]
${times(count, (i) => `case${i}:\n${mix(`%v${i}`, "%x0", i)}\n  br label %done`)}
done:
  %result = phi i32 [ 0, %entry ], ${times(count, (i) => `[ %v${i}, %case${i} ]`, ", ")}`;

/** A variable for each step, as clang -O0 keeps them. `note` gives what ends the instructions of a step. */
const slotStep = (note) => (i) =>
  `  store i32 %x${i}, ptr %s${i}, align 4${note(i)}
  %c${i} = icmp ult i32 %x${i}, %n${note(i)}
  br i1 %c${i}, label %then${i}, label %join${i}${note(i)}
then${i}:
  %l${i} = load i32, ptr %s${Math.max(0, i - 3)}, align 4${note(i)}
  %m${i} = mul i32 %l${i}, ${i + 3}${note(i)}
  store i32 %m${i}, ptr %s${i}, align 4${note(i)}
  br label %join${i}${note(i)}
join${i}:
  %x${i + 1} = load i32, ptr %s${i}, align 4${note(i)}`;
const allocas = (count) => times(count, (i) => `  %s${i} = alloca i32, align 4`);

function withDebugInfo(count) {
  const declare = (i) => `  #dbg_declare(ptr %s${i}, !${10 + 2 * i}, !DIExpression(), !${11 + 2 * i})`;
  const nodes = (i) => `!${10 + 2 * i} = !DILocalVariable(name: "v${i}", scope: !3, file: !1, line: ${i + 2}, type: !4)
!${11 + 2 * i} = !DILocation(line: ${i + 2}, column: 3, scope: !3)`;
  const step = slotStep((i) => `, !dbg !${11 + 2 * i}`);
  const body = `${allocas(count)}\n${chain(count, (i) => `${declare(i)}\n${step(i)}`)}`;
  return module(
    kernel(body).replace("{", "!dbg !3 {"),
    `!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "k.cl", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "k", scope: !1, file: !1, line: 1, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)`,
    times(count, nodes),
  );
}

function table(count) {
  const random = randomBelow(1);
  return module(
    `@table = addrspace(2) constant [${count} x i32] [${times(count, () => `i32 ${random(2 ** 31)}`, ", ")}]`,
    kernel(`  %at = getelementptr i32, ptr addrspace(2) @table, i32 %x0\n  %result = load i32, ptr addrspace(2) %at`),
  );
}

const floatStep = (i) => `  %f${i} = uitofp i32 %x${i} to float
  %g${i} = fmul float %f${i}, ${i + 1}.25
  %x${i + 1} = fptoui float %g${i} to i32`;

const wideStep = (i) => `  %w${i} = zext i32 %x${i} to i128
  %p${i} = mul i128 %w${i}, ${BigInt(i + 1) * 0x9e3779b97f4a7c15n}
  %h${i} = lshr i128 %p${i}, 45
  %x${i + 1} = trunc i128 %h${i} to i32`;

const byteStep = (i) => `  %p${i} = getelementptr inbounds i8, ${BUFFER} %mine, i64 ${3 * i}
  %b${i} = load i8, ${BUFFER} %p${i}, align 1
  %t${i} = trunc i32 %x${i} to i8
  store i8 %t${i}, ${BUFFER} %p${i}, align 1
  %z${i} = zext i8 %b${i} to i32
  %x${i + 1} = add i32 %x${i}, %z${i}`;

const bufferStep = (i) => `  %l${i} = load i32, ${BUFFER} %b${i}, align 4\n  %x${i + 1} = add i32 %x${i}, %l${i}`;
const kernelOfBuffers = (n) =>
  kernel(chain(6, bufferStep), { name: `k${n}`, parameters: times(6, (i) => `, ${BUFFER} %b${i}`, "") });

const shape = (size, make) => ({ size, make });
const steps = (size, step) => shape(size, (n) => module(kernel(chain(n, step))));

export const SHAPES = {
  "many functions": shape(2000, (n) =>
    module(
      times(n, (i) => helper(`f${i}`, mix("%r", "%x", i))),
      kernel(
        chain(
          n,
          callStep((i) => `f${i}`),
        ),
      ),
    ),
  ),
  "many calls": shape(2000, (n) =>
    module(
      helper("f", `${diamond(0).replace(/%x0\b/g, "%x")}\n  %r = add i32 %x1, 1`),
      kernel(
        chain(
          n,
          callStep(() => "f"),
        ),
      ),
    ),
  ),
  "deep calls": shape(1200, (n) => {
    const body = (i) =>
      `${mix("%y", "%x", i)}\n  %r = ${i ? `call spir_func i32 @f${i - 1}(i32 %y, i32 %n)` : "add i32 %y, 1"}`;
    return module(
      times(n, (i) => helper(`f${i}`, body(i))),
      kernel(
        chain(
          1,
          callStep(() => `f${n - 1}`),
        ),
      ),
    );
  }),
  "many kernels": shape(600, (n) => module(times(n, kernelOfBuffers))),
  "straight line": steps(8000, mixStep),
  "float constants": steps(4000, floatStep),
  "wide integers": steps(800, wideStep),
  "byte accesses": steps(800, byteStep),
  branches: steps(2000, diamond),
  loops: steps(1600, loop),
  "early returns": shape(800, (n) => module(kernel(`  %y = add i32 %x0, 1\n${exits(n, "%done")}, [ 0, %on${n - 1} ]`))),
  "loop exits": shape(800, (n) =>
    module(
      kernel(`  br label %top\ntop:\n  %y = phi i32 [ %x0, %entry ], [ %x${n}, %on${n - 1} ]\n${exits(n, "%top")}`),
    ),
  ),
  // Branches become flags from a depth of 12, which only the larger size of the first has.
  "deep nesting": shape(100, (depth) => module(kernel(chain(15, nest(depth))))),
  "deeper nesting": shape(1000, (depth) => module(kernel(chain(2, nest(depth))))),
  "big switch": shape(2000, (n) => module(kernel(bigSwitch(n)))),
  "many slots": shape(1600, (n) =>
    module(
      kernel(
        `${allocas(n)}\n${chain(
          n,
          slotStep(() => ""),
        )}`,
      ),
    ),
  ),
  "debug info": shape(1200, withDebugInfo),
  // WGSL allows 32,767 words.
  "large constant": shape(30_000, table),
};
