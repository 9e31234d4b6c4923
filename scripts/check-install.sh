#!/usr/bin/env bash
# Uses what is committed as users would: from a fresh clone, from a tarball and from a git URL. Needs a WebGPU driver.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export npm_config_prefer_offline=true npm_config_audit=false npm_config_fund=false npm_config_loglevel=error

hashes=10451216379200822465,10905525725756348110,2092789425003139053,7958955049054603978
launch=(--global 4 --arg 'u64[]:1,2,3,4')

# expect TEXT COMMAND...: the command's output holds the text.
expect() {
  local output
  output=$("${@:2}" 2>&1) || true
  [[ $output == *"$1"* ]] || { printf '%s\nexpected: %s\nbut got: %s\n' "${*:2}" "$1" "$output" >&2; exit 1; }
}

echo "A fresh clone"
git clone -q "$checkout" "$work/clone"
cd "$work/clone"
npm ci
expect "$hashes" npx narrowc run examples/hash.ll "${launch[@]}"
tarball=$work/$(npm pack --silent --pack-destination "$work" | tail -n 1)
npx publint --strict "$tarball"

cat >"$work/use.mjs" <<'JS'
import { interpret } from "narrowc";
import { compileFile, openDevice, parseFile } from "narrowc/node";
import plugin from "narrowc/plugin";
import { disassemble } from "narrowc/tools";
import { kernel } from "narrowc/webgpu";

const values = BigUint64Array.of(1n, 2n, 3n, 4n);
const hash = kernel(compileFile("hash.ll", { target: "wgsl" }));
disassemble(compileFile("hash.ll", { target: "vulkan" }).code);
plugin.vite();
if (process.argv[2] === "webgpu") await hash(await openDevice(), 4, values);
else interpret(parseFile("hash.ll")).launch({ global: 4, args: [values] });
console.log(values.join());
JS

# use SOURCE include|omit: installs it with or without the optional dependencies.
use() {
  echo "$1, --$2=optional"
  cd "$(mktemp -d "$work/a project XXXX")"
  cp "$work/use.mjs" "$checkout/examples/hash.ll" .
  echo '{}' >package.json
  npm install "--$2=optional" "$1"
  local on_gpu=$hashes
  [ "$2" = include ] || on_gpu="run 'npm install webgpu'"
  expect "fn hash(" npx narrowc compile hash.ll --target wgsl
  expect "$hashes" npx narrowc run hash.ll "${launch[@]}"
  expect "$on_gpu" npx narrowc run hash.ll "${launch[@]}" --on webgpu
  expect "$hashes" node use.mjs
  expect "$on_gpu" node use.mjs webgpu
}

for source in "$tarball" "git+file://$work/clone"; do
  use "$source" include
  use "$source" omit
done
