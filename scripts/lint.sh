#!/usr/bin/env bash
# Usage: scripts/lint.sh [FOLDER...]
# Checks format and lint below the folders, named from the root of the checkout; by default, all.
source "$(dirname "$0")/common.sh"

folders=("${@:-.}")
for folder in "${folders[@]}"; do
  [[ -e $folder ]] || { echo "lint.sh: $folder is not in $PWD" >&2; exit 2; }
done

# The files of the chosen folders whose paths match an extended regular expression.
files() {
  git ls-files --cached --others --exclude-standard -- "${folders[@]}" |
    grep -E "$1" | grep -vxFf <(git ls-files --deleted) || true
}

# The translation units that hold those folders' C++ sources, largest first.
translation_units() {
  local sources unit
  sources=$(files '\.cpp$' | sed "s|^|$PWD/|")
  [[ -n $sources ]] || return 0
  jq -r '.[].file' build-lint/compile_commands.json | sort -u | while read -r unit; do
    if grep -qxF "$unit" <<<"$sources" || grep -qF "$sources" "$unit"; then echo "$unit"; fi
  done | xargs -rd '\n' ls -S
}

status=0
check() { xargs -rd '\n' "$@" || status=1; }

check clang-format-22 --dry-run --Werror < <(files '\.[ch](pp)?$')
check shellcheck --external-sources --source-path=SCRIPTDIR < <(files '\.sh$|^\.ci/run$')
check "$PYTHON" -m flake8 < <(files '\.py$')
check "$PYTHON" -m mypy --no-error-summary < <(files '\.pyi?$' | grep -v '^tests/')

configure build-lint -DCMAKE_BUILD_TYPE=Lint -DGRAMLEARN_TESTS=ON -DGRAMLEARN_BENCHMARKS=ON \
  -DGRAMLEARN_FUZZ=ON -DGRAMLEARN_PYTHON=ON -DPython_EXECUTABLE="$PYTHON"
# Without carets the compiler does not count the warnings of system headers aloud.
check -n 1 -P "$CMAKE_BUILD_PARALLEL_LEVEL" clang-tidy-22 -p build-lint --quiet \
  --extra-arg=-fno-caret-diagnostics --extra-arg=-Wno-unknown-warning-option \
  < <(translation_units)

if ((status == 0)); then echo "lint: clean"; fi
exit "$status"
