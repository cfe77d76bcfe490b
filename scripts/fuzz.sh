#!/usr/bin/env bash
# Usage: scripts/fuzz.sh [SECONDS [READER...]]
# Runs libFuzzer with ASan and UBSan on each reader; by default on all, for a minute each.
# Inputs that fail are left in build-fuzz/findings. Once mended, they go into tests/fuzz/corpus.
source "$(dirname "$0")/common.sh"

seconds=${1:-60}
readers=("${@:2}")
((${#readers[@]})) || mapfile -t readers < <(ls tests/fuzz/corpus)

all_packages | install_packages
configure build-fuzz -DCMAKE_CXX_COMPILER=clang++-22 -DCMAKE_BUILD_TYPE=Fuzz -DGRAMLEARN_FUZZ=ON \
  -DCMAKE_CXX_FLAGS="-O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined \
    -fno-sanitize-recover=all"
cmake --build build-fuzz --target fuzz_readers

status=0
for reader in "${readers[@]}"; do
  mkdir -p "build-fuzz/corpus/$reader" build-fuzz/findings
  build-fuzz/fuzz_readers "--reader=$reader" "-max_total_time=$seconds" -max_len=1024 -timeout=10 \
    "-artifact_prefix=build-fuzz/findings/$reader-" \
    "build-fuzz/corpus/$reader" "tests/fuzz/corpus/$reader" &>"build-fuzz/$reader.log" || status=1
  echo "$reader: $(tail -n 1 "build-fuzz/$reader.log")"
done
exit "$status"
