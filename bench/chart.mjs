// Draws docs/performance.svg from the first table of docs/performance.md.
import { readFileSync, writeFileSync } from "node:fs";

const [LEFT, ROW, UNIT] = [260, 30, 50];

const [table] = readFileSync("docs/performance.md", "utf8").match(/(^\|.*\n)+/m);
const rows = table
  .trim()
  .split("\n")
  .slice(2)
  .map((line) => line.split("|").map((cell) => cell.trim().replaceAll("`", "")))
  .map(([, work, , , ratio]) => ({ work, ratio: Number.parseFloat(ratio) }));

const bar = ({ work, ratio }, i) => `<text x="${LEFT - 10}" y="${ROW * i + 46}" text-anchor="end">${work}</text>
<rect x="${LEFT}" y="${ROW * i + 32}" width="${Math.round(UNIT * ratio)}" height="20" fill="#6b5ce7"/>
<text x="${LEFT + Math.round(UNIT * Math.max(ratio, 1)) + 6}" y="${ROW * i + 46}">${ratio}x</text>`;

const width = LEFT + Math.ceil(UNIT * Math.max(...rows.map(({ ratio }) => ratio))) + 60;
const height = ROW * rows.length + 36;
writeFileSync(
  "docs/performance.svg",
  `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" font-family="sans-serif" font-size="13" fill="#222">
<title>narrowc's speed as a multiple of LLVM 22's</title>
<rect width="100%" height="100%" fill="#fff"/>
${rows.map(bar).join("\n")}
<path d="M${LEFT + UNIT} 24V${height - 6}" stroke="#222" stroke-dasharray="4 3"/>
<text x="${LEFT + UNIT}" y="17" text-anchor="middle">LLVM 22</text>
</svg>
`,
);
