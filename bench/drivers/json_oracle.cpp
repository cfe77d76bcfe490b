// Accepts JSON on standard input: json_oracle [burn|sleep MILLISECONDS]. Also a libFuzzer harness.
// The delay comes after the input is read, so that no driver can skip it.

#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  // The library takes a NUL for the end of the text.
  return std::count(data, data + size, 0) == 0 && nlohmann::json::accept(data, data + size) ? 0
                                                                                            : -1;
}

int main(int argc, char** argv) {
  std::vector<std::uint8_t> input;
  for (int byte = 0; (byte = std::getchar()) != EOF;) {
    input.push_back(static_cast<std::uint8_t>(byte));
  }
  if (argc == 3) {
    const int microseconds = std::atoi(argv[2]) * 1000;
    if (std::string(argv[1]) == "sleep") {
      usleep(microseconds);
    } else {
      for (const std::clock_t end = std::clock() + microseconds; std::clock() < end;) {
      }
    }
  }
  return LLVMFuzzerTestOneInput(input.data(), input.size()) == 0 ? 0 : 1;
}
