#!/bin/sh
# Makes the LLVM IR that stands beside each source. Needs clang and rustc.
set -eu
cd "$(dirname "$0")"

flags="-O2 -ffp-contract=off -fno-discard-value-names -fno-ident -S -emit-llvm"
for source in *.cl; do
  "${CLANG:-clang}" $flags -target spir64 -cl-std=CL2.0 -cl-kernel-arg-info "$source"
done
"${CLANG:-clang}" $flags -target nvptx64 -ffreestanding -fno-unroll-loops siphash.c
rustc -O --crate-type lib --emit llvm-ir -C panic=abort -C no-vectorize-slp field.rs
