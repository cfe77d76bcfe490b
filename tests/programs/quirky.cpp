// An oracle for balanced parentheses with a choice of bad habits: quirky HABIT [FILE]. Whatever the
// habit, it crashes on "crash" and hangs on "hang". It is also a libFuzzer harness.

#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <string_view>

namespace {

bool judge(std::string_view text) {
  if (text == "crash") {
    std::abort();
  }
  while (text == "hang") {
    pause();
  }
  int depth = 0;
  for (const char letter : text) {
    depth += letter == '(' ? 1 : -1;
    if (depth < 0 || (letter != '(' && letter != ')')) {
      return false;
    }
  }
  return depth == 0;
}

struct Input {
  std::array<char, 4096> bytes;
  std::string_view text;
  sem_t filled;

  void fill(int fd, std::size_t limit) {
    text = {bytes.data(), static_cast<std::size_t>(read(fd, bytes.data(), limit))};
  }
};

void* judge_when_filled(void* argument) {
  auto* input = static_cast<Input*>(argument);
  sem_wait(&input->filled);
  _exit(judge(input->text) ? 0 : 1);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  if (text.starts_with("))")) {
    std::fwrite(data, 1, size, stdout);
    std::fputs("unopened\n", stderr);
  }
  return judge(text) ? 0 : -1;
}

int main(int argc, char** argv) {
  const std::string_view habit = argv[1];
  const char* path = argc > 2 ? argv[2] : "/dev/stdin";
  for (int number = 1; habit == "signals" && number < NSIG; ++number) {
    std::signal(number, SIG_IGN);
  }
  const pid_t first_pid = getpid();
  Input input{};
  std::size_t limit = input.bytes.size();
  pthread_t helper{};
  struct stat file{};
  if (habit == "thread") {
    sem_init(&input.filled, 0, 0);
    pthread_create(&helper, nullptr, judge_when_filled, &input);
  } else if (habit == "stat" || habit == "late-size") {
    stat(path, &file);
  }
  if (habit == "stat") {
    limit = static_cast<std::size_t>(file.st_size);
    file = {};
    stat("/", &file);
  }
  // Runs that shared the position of this file would each read another byte.
  const int settings = open(argv[0], O_RDONLY);
  input.fill(argc > 2 ? open(path, O_RDONLY) : STDIN_FILENO, limit);
  if (char first = 0; read(settings, &first, 1) != 1 || first != '\x7f') {
    return 2;
  }
  if (habit == "late-size" && static_cast<std::size_t>(file.st_size) != input.text.size()) {
    return 1;
  }
  if (habit == "thread") {
    sem_post(&input.filled);
    pthread_join(helper, nullptr);
  }
  while (habit == "busy" && std::clock() < CLOCKS_PER_SEC / 25) {
  }
  // No trace can foresee this: it is wrong under a fork server, and only for long inputs.
  if (habit == "pid" && input.text.size() > 4 && getpid() != first_pid) {
    return 1;
  }
  return judge(input.text) ? 0 : 1;
}
