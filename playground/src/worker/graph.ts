// Finds a function's control-flow graph, and lays it out.
import { graphlib, layout } from "@dagrejs/dagre";
import { type Edge, functionsIn, type Ir, isKernel, type Op, print, runPasses } from "../../../src/index.ts";
import { CHARACTER_WIDTH, LINE_HEIGHT, PADDING } from "../graph-metrics.ts";
import { nameOf, read } from "./compile.ts";

interface Point {
  readonly x: number;
  readonly y: number;
}

/** A block, placed by its centre. The first line is its label. */
export interface Box extends Point {
  readonly width: number;
  readonly height: number;
  readonly lines: readonly string[];
}

export interface Arrow {
  readonly points: readonly Point[];
  readonly kind: "true" | "false" | "plain";
}

export interface Graph {
  /** Of all that can be drawn, and the one that is. */
  readonly functions: readonly string[];
  readonly name: string;
  readonly width: number;
  readonly height: number;
  readonly boxes: readonly Box[];
  readonly arrows: readonly Arrow[];
}

const MAX_BLOCKS = 400;
const MAX_OPS_SHOWN = 4;
const MAX_COLUMNS = 36;
/** Typed lists, such as a successor's arguments, and an op's attributes and types. */
const DETAILS = /\([^()]* : [^()]*\)| [:{].*/g;
const LOOP_REACH = 34;

/** The label, the first ops that are not constants, and the terminator, from the printed form of a block. */
function abridge(label: string, text: string): string[] {
  const ops = text
    .trim()
    .split(/\s*\n\s*/)
    .filter((op) => !/^%\S+ = \S+\.constant\b/.test(op));
  const hidden = ops.length - MAX_OPS_SHOWN;
  if (hidden > 1) ops.splice(MAX_OPS_SHOWN - 1, hidden, `⋮ ${hidden} more`);
  const short = ops.map((op) => op.replace(DETAILS, ""));
  return [label, ...short].map((line) => (line.length > MAX_COLUMNS ? `${line.slice(0, MAX_COLUMNS - 1)}…` : line));
}

function blockLines(ir: Ir, func: Op): string[][] {
  const body = print(ir, func).trimEnd().split("\n").slice(1, -1).join("\n");
  // Only the function's own labels stand at the start of a line.
  const [entry, ...others] = body.split(/^(?=\^)/m);
  return [abridge("entry", entry), ...others.map((text) => abridge(/^\^\w+/.exec(text)![0], text.replace(/.*/, "")))];
}

function kindOf(ir: Ir, edge: Edge): Arrow["kind"] {
  const branch = ir.branchOf(edge);
  if (!ir.def(branch).name.endsWith(".cond_br")) return "plain";
  return edge === ir.edge(branch, 0) ? "true" : "false";
}

/** dagre leaves room on the right for an edge to the block itself, but its points for one are of no use. */
function loopBeside({ x, y, width }: Box): Point[] {
  const [side, reach] = [x + width / 2, x + width / 2 + LOOP_REACH];
  return [
    { x: side, y: y + LINE_HEIGHT },
    { x: reach, y: y + 2 * LINE_HEIGHT },
    { x: reach, y: y - 2 * LINE_HEIGHT },
    { x: side, y: y - LINE_HEIGHT },
  ];
}

function layOut(ir: Ir, func: Op): Omit<Graph, "functions" | "name"> {
  const blocks = ir.blocks(ir.region(func));
  if (blocks.length > MAX_BLOCKS) throw new Error(`${blocks.length} blocks are too many to draw.`);
  const graph = new graphlib.Graph({ multigraph: true });
  graph.setGraph({ nodesep: 24, ranksep: 34, marginx: LOOP_REACH, marginy: 4 });
  for (const [i, lines] of blockLines(ir, func).entries()) {
    const width = Math.max(...lines.map((line) => line.length)) * CHARACTER_WIDTH + 2 * PADDING;
    graph.setNode(String(blocks[i]), { lines, width, height: lines.length * LINE_HEIGHT + 2 * PADDING });
  }
  for (const edge of blocks.flatMap((block) => ir.outgoing(block)))
    graph.setEdge(String(ir.origin(edge)), String(ir.target(edge)), { kind: kindOf(ir, edge) }, String(edge));
  layout(graph);
  const { width, height } = graph.graph();
  const boxes = graph.nodes().map((node) => graph.node(node));
  const arrows = graph.edges().map((edge): Arrow => {
    const { kind, points } = graph.edge(edge);
    return { kind, points: edge.v === edge.w ? loopBeside(graph.node(edge.v)) : points };
  });
  return { width, height, boxes, arrows };
}

/** Structured control flow is drawn as the branches that it stands for. */
export function graph(text: string, wanted: string): Graph {
  const ir = runPasses(read(text), "lower-scf");
  const all = functionsIn(ir, ir.module);
  const func = all.find((each) => nameOf(ir, each) === wanted) ?? all.find((each) => isKernel(ir, each)) ?? all[0];
  if (!func) throw new Error("There is no function to draw.");
  return { functions: all.map((each) => nameOf(ir, each)), name: nameOf(ir, func), ...layOut(ir, func) };
}
