// Usage: fuzz_readers --reader=NAME [LIBFUZZER_OPTION...] [CORPUS...]

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <span>

#include "fuzz/readers.hpp"

namespace {

const gramlearn::fuzzing::Reader*& chosen_reader() {
  static const gramlearn::fuzzing::Reader* reader = nullptr;
  return reader;
}

}  // namespace

// libFuzzer itself ignores options that start with two dashes.
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  for (const char* argument : std::span(*argv, static_cast<std::size_t>(*argc))) {
    for (const gramlearn::fuzzing::Reader& reader : gramlearn::fuzzing::readers) {
      if (argument == std::string("--reader=").append(reader.name)) {
        chosen_reader() = &reader;
        return 0;
      }
    }
  }
  std::fputs("give --reader=NAME, with the name of a folder in tests/fuzz/corpus\n", stderr);
  std::exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  run_reader(*chosen_reader(), {reinterpret_cast<const char*>(data), size});
  return 0;
}
