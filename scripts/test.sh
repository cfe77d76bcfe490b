#!/usr/bin/env bash
# Usage: scripts/test.sh [lint|build|unit|sanitize|tools|e2e]...
# Installs what is missing, then runs the stages named; by default, all but sanitize, which takes
# half as long as the others together.
#
# The install tests build the library again from a clone, but find every object in ccache.
source "$(dirname "$0")/common.sh"

export CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR=$PWD CCACHE_NOHASHDIR=1

stage_lint() { scripts/lint.sh; }

run_unit_tests() {
  ctest --test-dir "$1" --output-on-failure --no-tests=error --parallel "$CMAKE_BUILD_PARALLEL_LEVEL"
}

stage_build() {
  configure build -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS=-Werror \
    -DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DGRAMLEARN_TESTS=ON -DGRAMLEARN_THREAD_SANITIZER=ON \
    -DGRAMLEARN_PYTHON=ON -DPython_EXECUTABLE="$PYTHON"
  cmake --build build
}

stage_sanitize() {
  # Checks of each pointer, and checks written inline, would double the time to compile.
  configure build-sanitize -DCMAKE_BUILD_TYPE=Sanitize -DGRAMLEARN_TESTS=ON \
    -DCMAKE_CXX_FLAGS="-Werror -Og -fsanitize=address,undefined -fno-sanitize-recover=all \
      -fno-sanitize=null,alignment,pointer-overflow,vptr,object-size \
      --param=asan-instrumentation-with-call-threshold=0"
  cmake --build build-sanitize --target gramlearn test_library test_oracle
  # Recording a stack for each allocation would double the time to run.
  ASAN_OPTIONS=malloc_context_size=0:detect_stack_use_after_return=0 run_unit_tests build-sanitize
  # A whole run, and the report, are reached only through the command.
  build-sanitize/gramlearn learn --seeds examples/json -o build-sanitize/json.ebnf -- json_verify -q
  GRAMLEARN_BUILD=build-sanitize "$PYTHON" -m pytest -q tests/e2e/test_report.py
}

stage_unit() { run_unit_tests build; }

# The consumers of GBNF, which Debian lacks.
stage_tools() {
  [[ -d build-tools/node_modules/@mlc-ai/web-xgrammar ]] ||
    npm install --prefix build-tools --ignore-scripts --no-audit --no-fund --loglevel=error \
      @mlc-ai/web-xgrammar@0.1.27
  if [[ -e ${GRAMLEARN_LLAMA_LIBRARY:-build-tools/llama/lib/libllama.so} ]]; then
    return
  elif command -v micromamba >/dev/null; then
    # The tests call C++ functions, whose names change between versions.
    micromamba create --yes --quiet --prefix "$PWD/build-tools/llama" --override-channels \
      --channel conda-forge 'llama.cpp=9222=cpu*'
  else
    echo "Without micromamba, GBNF is given to XGrammar and not to llama.cpp." >&2
  fi
}

stage_e2e() {
  stage_tools
  GRAMLEARN_BUILD=$PWD/build "$PYTHON" -m pytest -q --durations=5
}

(($#)) || set -- lint build unit e2e
all_packages | install_packages
for stage; do
  [[ $(type -t "stage_$stage") ]] || { echo "test.sh: there is no stage '$stage'" >&2; exit 2; }
  echo "== $stage"
  TIMEFORMAT="== $stage took %0R s (CPU: %0U s user, %0S s system)"
  time "stage_$stage"
done
