// gpu.launch_func, in its synchronous form. It is read so that host code can stand beside kernels.
import { attrOfKind, exactly, integerOrIndex, optional, sameAs, variadic } from "../../ir/constraints.ts";
import { defineOp } from "../../ir/op-def.ts";
import { valuesNamed } from "../../ir/segments.ts";
import { i32, index, type Type } from "../../ir/types.ts";
import { format } from "../../text/format.ts";

const size = sameAs("gridSizeX");
const triple = (stem: string): string => `\`in\` \` \` \`(\` $${stem}X \`,\` $${stem}Y \`,\` $${stem}Z \`)\``;

export const launchFunc = defineOp("gpu.launch_func", {
  attrs: { kernel: attrOfKind("symbol") },
  operands: {
    asyncDependencies: variadic(),
    gridSizeX: integerOrIndex,
    gridSizeY: size,
    gridSizeZ: size,
    blockSizeX: size,
    blockSizeY: size,
    blockSizeZ: size,
    clusterSizeX: optional(),
    clusterSizeY: optional(),
    clusterSizeZ: optional(),
    dynamicSharedMemorySize: optional(exactly(i32)),
    kernelOperands: variadic(),
    asyncObject: optional(),
  },
  results: { asyncToken: optional() },
  syntax: format(
    `\` \` \` \` $kernel \`blocks\` ${triple("gridSize")} \`threads\` ${triple("blockSize")} custom<SizeType>
      (\`dynamic_shared_memory_size\` $dynamicSharedMemorySize^)? custom<Arguments> attr-dict`,
    {
      SizeType: {
        parse: (p, _, fields) => fields.setType("gridSizeX", p.colonType() ?? index),
        print(p, op) {
          const [first] = valuesNamed(p.ir, op, "gridSizeX");
          if (p.ir.type(first) !== index) p.write(": ").typeOf(first);
        },
      },
      Arguments: {
        parse(p, _, fields) {
          if (!p.accept("args")) return;
          const types: Type[] = [];
          const refs = p.list("(", ")", () => {
            const ref = p.operand();
            types.push(p.colonType() ?? p.expected("':'"));
            return ref;
          });
          fields.setOperand("kernelOperands", refs);
          fields.setType("kernelOperands", types);
        },
        print(p, op) {
          const args = valuesNamed(p.ir, op, "kernelOperands");
          if (args.length)
            p.write("args(")
              .list(args, (arg) => p.typedValues([arg]))
              .write(")");
        },
      },
    },
  ),
});
