/* Accepts lists of letters, and has a bug for each sanitizer. It always leaks. It is a program, and
   with -DHARNESS a libFuzzer harness with a mutator of its own. */

#include <limits.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int shared;

static void* race(void* result) {
  ++shared;
  return result;
}

static int valid(const uint8_t* data, size_t size) {
  volatile char* volatile block = malloc(4);
  volatile int large = INT_MAX;
  pthread_t threads[2];
  switch (size > 0 ? data[0] : 0) {
    case '1':
      block[4] = 0;
      break;
    case '2':
      large = large + (int)size;
      break;
    case '3':
      if (block[0] == 'x') puts("x");
      break;
    case '4':
      for (int n = 0; n < 2; ++n) pthread_create(&threads[n], NULL, race, NULL);
      for (int n = 0; n < 2; ++n) pthread_join(threads[n], NULL);
  }
  block = NULL;
  for (size_t at = 0; at < size; ++at) {
    if (data[at] != ',' && (data[at] < 'a' || data[at] > 'z')) {
      fprintf(stderr, "bad byte at %zu\n", at);
      return 0;
    }
  }
  return size > 0;
}

#ifdef HARNESS
size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size, unsigned seed) {
  return LLVMFuzzerMutate(data, size, max_size);
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) { return valid(data, size) ? 0 : -1; }
#else
int main(void) {
  uint8_t data[4096];
  return !valid(data, fread(data, 1, sizeof data, stdin));
}
#endif
