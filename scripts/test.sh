#!/usr/bin/env bash
# Usage: scripts/test.sh [lint|release|sanitize|threads|e2e]...
# Installs what is missing, then runs the stages named; by default, all.
#
# The library is compiled twice: optimised in build/, for everything that users get, and
# instrumented in build-sanitize/, for the unit tests. The install tests build it again from a
# clone, but find every object in ccache.
source "$(dirname "$0")/common.sh"

export CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR=$PWD CCACHE_NOHASHDIR=1

stage_lint() { scripts/lint.sh; }

stage_release() {
  configure build -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS= -DCMAKE_COMPILE_WARNING_AS_ERROR=ON \
    -DGRAMLEARN_TESTS=OFF -DGRAMLEARN_PYTHON=ON -DPython_EXECUTABLE="$PYTHON"
  cmake --build build
}

stage_sanitize() {
  configure build-sanitize -DCMAKE_BUILD_TYPE=Sanitize -DCMAKE_COMPILE_WARNING_AS_ERROR=ON \
    -DCMAKE_CXX_FLAGS="-O1 -fsanitize=address,undefined -fno-sanitize-recover=all" \
    -DGRAMLEARN_TESTS=ON
  cmake --build build-sanitize
  ctest --test-dir build-sanitize --output-on-failure --no-tests=error \
    --parallel "$CMAKE_BUILD_PARALLEL_LEVEL"
}

stage_e2e() { GRAMLEARN_BUILD=$PWD/build "$PYTHON" -m pytest -q --durations=5; }

(($#)) || set -- lint release sanitize e2e
all_packages | install_packages
for stage; do
  [[ $(type -t "stage_$stage") ]] || { echo "test.sh: there is no stage '$stage'" >&2; exit 2; }
  echo "== $stage"
  TIMEFORMAT="== $stage took %0R s (CPU: %0U s user, %0S s system)"
  time "stage_$stage"
done
