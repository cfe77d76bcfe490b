#!/usr/bin/env bash
# Builds gramlearn, then learns JSON from yajl's json_verify and the files in examples/json.
source "$(dirname "$0")/common.sh"

{ build_packages; echo yajl-tools; } | install_packages
configure build
cmake --build build

show() {
  printf '\n$ %s\n' "$*"
  "$@"
}

mkdir -p build/demo
show build/gramlearn learn --seeds examples/json -o build/demo/json.ebnf \
  --stats build/demo/json.stats.json -- json_verify -q
show cat build/demo/json.ebnf
show build/gramlearn generate build/demo/json.ebnf -n 5
show build/gramlearn report build/demo/json.ebnf --stats build/demo/json.stats.json \
  -o build/demo/json.html
printf '\nOpen %s in a browser to see the grammar as diagrams.\n' "$PWD/build/demo/json.html"
