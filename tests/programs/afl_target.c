// A target for the tests of the AFL++ mutator and dictionary. It appends each input, after its
// size, to the file of its argument. Only the word "true" changes its coverage.

#include <stdint.h>
#include <stdio.h>
#include <string.h>

int main(int count, char** arguments) {
  static char input[1 << 16];
  const uint32_t size = (uint32_t)fread(input, 1, sizeof input - 1, stdin);
  FILE* log = fopen(arguments[count - 1], "a");
  fwrite(&size, sizeof size, 1, log);
  fwrite(input, 1, size, log);
  fclose(log);
  if (strstr(input, "true")) {
    puts("found");
  }
  return 0;
}
