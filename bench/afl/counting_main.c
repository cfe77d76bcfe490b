// Runs a harness under afl-fuzz in persistent mode. It counts the runs, and those that the harness
// accepts, in the file of its argument.

#include <fcntl.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

__AFL_FUZZ_INIT();

int main(int count, char** arguments) {
  const int file = open(arguments[count - 1], O_RDWR);
  uint64_t* counts = mmap(NULL, 2 * sizeof *counts, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  __AFL_INIT();
  const uint8_t* input = __AFL_FUZZ_TESTCASE_BUF;
  while (__AFL_LOOP(100000)) {
    counts[0] += 1;
    counts[1] += LLVMFuzzerTestOneInput(input, __AFL_FUZZ_TESTCASE_LEN) == 0;
  }
  return 0;
}
