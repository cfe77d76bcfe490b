// Preloaded into an oracle. The driver stops the program at its fork point and sends a signal; the
// handler below then serves for good, and each process that it forks returns from the handler into
// the program. The signal may arrive inside libc, so this uses system calls and little else. It is
// linked to be initialised before every other library, and without the C++ runtime.

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "oracle/process/fork_protocol.hpp"

namespace {

using gramlearn::fork_protocol::channel_fd;
using gramlearn::fork_protocol::handler_mask;
using gramlearn::fork_protocol::Message;
using gramlearn::fork_protocol::start_signal;

void tell(Message::Kind kind, int value) {
  const Message message{kind, value};
  send(channel_fd, &message, sizeof message, MSG_NOSIGNAL);
}

// Forked processes share the positions of open files, so each run must start from the same ones.
class OpenFiles {
 public:
  // The program has opened nothing above the channel unless it has also filled the table below.
  OpenFiles() {
    for (int fd = 0; fd < channel_fd; ++fd) {
      struct stat file{};
      // Making a pipe is a fork point, so one that is open for writing is the driver's.
      if (fstat(fd, &file) != 0 ||
          (S_ISFIFO(file.st_mode) && (fcntl(fd, F_GETFL) & O_ACCMODE) == O_WRONLY) ||
          (S_ISCHR(file.st_mode) && major(file.st_rdev) == memory_devices)) {
        continue;
      }
      const off_t offset = lseek(fd, 0, SEEK_CUR);
      if (offset < 0 || count_ == files_.size()) {
        tell(Message::Kind::unsound, fd);
        _exit(1);
      }
      files_[count_++] = {fd, offset};
    }
  }

  void rewind() const {
    for (std::size_t i = 0; i < count_; ++i) {
      lseek(files_[i].fd, files_[i].offset, SEEK_SET);
    }
  }

 private:
  static constexpr unsigned memory_devices = 1;  // /dev/null, /dev/urandom and the like
  struct Position {
    int fd;
    off_t offset;
  };

  std::array<Position, 64> files_{};
  std::size_t count_ = 0;
};

// Programs that the oracle starts need not pay for the driver's additions.
void restore_environment() {
  if (char* preload = std::getenv("LD_PRELOAD")) {
    char* last = std::strrchr(preload, ':');
    *(last != nullptr ? last : preload) = 0;
  }
  char* bind_now = std::getenv("LD_BIND_NOW");
  if (bind_now != nullptr && std::strcmp(bind_now, "gramlearn") == 0) {
    *bind_now = 0;
  }
}

// The server blocks every signal, so one that a run aimed at its old process id is still pending.
bool was_signalled() {
  sigset_t pending;
  sigemptyset(&pending);
  sigpending(&pending);
  sigdelset(&pending, SIGCHLD);
  return sigisemptyset(&pending) == 0;
}

// Waits for a run and kills what it leaves behind. Exits if the driver hangs up first.
int finish_run(pid_t run) {
  const auto exit_fd = static_cast<int>(syscall(SYS_pidfd_open, run, 0));
  std::array watched{pollfd{exit_fd, POLLIN, 0}, pollfd{channel_fd, POLLRDHUP, 0}};
  while (exit_fd >= 0 && poll(watched.data(), watched.size(), -1) < 0 && errno == EINTR) {
  }
  close(exit_fd);
  kill(-run, SIGKILL);
  kill(run, SIGKILL);
  int status = 0;
  if (waitpid(run, &status, 0) != run || exit_fd < 0 || watched[1].revents != 0) {
    _exit(0);
  }
  return status;
}

// The next run is forked ahead and waits for its input, which takes the fork off the driver's path.
// The raw call runs no fork handlers: the program must not notice.
void serve(int /*signal*/) {
  const int program_errno = errno;
  restore_environment();
  const OpenFiles files;
  // A program that ignores SIGCHLD would get no exit status.
  const struct sigaction by_default{};
  struct sigaction on_child{};
  sigaction(SIGCHLD, &by_default, &on_child);
  tell(Message::Kind::ready, 0);
  for (;;) {
    files.rewind();
    const auto run = static_cast<pid_t>(syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0));
    if (run < 0) {
      _exit(1);
    }
    if (run == 0) {
      break;
    }
    const int status = finish_run(run);
    tell(was_signalled() ? Message::Kind::signalled : Message::Kind::ended, status);
  }
  sigaction(SIGCHLD, &on_child, nullptr);
  setpgid(0, 0);
  char go = 0;
  if (read(channel_fd, &go, 1) != 1) {
    _exit(0);
  }
  close(channel_fd);
  errno = program_errno;
}

[[gnu::constructor]] void await_start_signal() {
  struct sigaction action{};
  action.sa_handler = serve;
  action.sa_flags = static_cast<int>(SA_RESETHAND);
  std::memcpy(&action.sa_mask, &handler_mask, sizeof handler_mask);
  sigaction(start_signal, &action, nullptr);
}

}  // namespace
