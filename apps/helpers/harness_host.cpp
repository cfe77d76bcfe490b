// A worker of the lines protocol that asks LLVMFuzzerTestOneInput. The shared library is argv[0].

#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>

namespace {

using Initialize = int (*)(int*, char***);
using TestOneInput = int (*)(const std::uint8_t*, std::size_t);

// Moves a standard stream out of the harness's reach.
std::FILE* take_stream(int fd, const char* mode) {
  std::FILE* stream = fdopen(fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1), mode);
  dup2(STDERR_FILENO, fd);
  return stream;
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
  }
  std::free(data);
  return complete;
}

}  // namespace

int main(int argc, char** argv) {
  std::FILE* requests = take_stream(STDIN_FILENO, "r");
  std::FILE* answers = take_stream(STDOUT_FILENO, "w");
  void* library = dlopen(argv[0], RTLD_NOW);
  void* test = library != nullptr ? dlsym(library, "LLVMFuzzerTestOneInput") : nullptr;
  if (test == nullptr) {
    std::fprintf(answers, "%s\n", dlerror());
    return 1;
  }
  if (void* initialize = dlsym(library, "LLVMFuzzerInitialize")) {
    reinterpret_cast<Initialize>(initialize)(&argc, &argv);
  }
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
