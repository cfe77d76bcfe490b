// A worker of the lines protocol that asks LLVMFuzzerTestOneInput. The shared library is argv[0].
// Requests and answers share the socket on standard input; both outputs belong to the harness.

#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>

namespace {

using Initialize = int (*)(int*, char***);
using TestOneInput = int (*)(const std::uint8_t*, std::size_t);

// A stream on the socket that is out of the harness's reach.
std::FILE* open_socket(const char* mode) {
  return fdopen(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1), mode);
}

// What a harness prints must arrive before the answer that it belongs to.
void flush_outputs() {
  std::fflush(stdout);
  std::fflush(stderr);
}

bool read_number(std::FILE* stream, std::size_t& number) {
  return std::fscanf(stream, "%zu", &number) == 1 && std::fgetc(stream) == '\n';
}

// Each input gets a block of its exact size, as in libFuzzer, so that overruns can be detected.
bool answer_one(TestOneInput test, std::FILE* requests, std::FILE* answers) {
  std::size_t size = 0;
  if (!read_number(requests, size)) {
    return false;
  }
  auto* data = static_cast<std::uint8_t*>(std::malloc(size));
  const bool complete = std::fread(data, 1, size, requests) == size;
  if (complete) {
    std::fputs(test(data, size) == -1 ? "reject\n" : "accept\n", answers);
    flush_outputs();
  }
  std::free(data);
  return complete;
}

}  // namespace

int main(int argc, char** argv) {
  std::FILE* requests = open_socket("r");
  std::FILE* answers = open_socket("w");
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  void* library = dlopen(argv[0], RTLD_NOW);
  void* test = library != nullptr ? dlsym(library, "LLVMFuzzerTestOneInput") : nullptr;
  if (test == nullptr) {
    std::fprintf(answers, "%s\n", dlerror());
    return 1;
  }
  if (void* initialize = dlsym(library, "LLVMFuzzerInitialize")) {
    reinterpret_cast<Initialize>(initialize)(&argc, &argv);
  }
  flush_outputs();
  std::fputs("ready\n", answers);
  for (std::size_t count = 0; std::fflush(answers) == 0 && read_number(requests, count);) {
    for (; count > 0; --count) {
      if (!answer_one(reinterpret_cast<TestOneInput>(test), requests, answers)) {
        return 1;
      }
    }
  }
  return 0;
}
