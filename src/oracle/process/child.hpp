#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "gramlearn/oracle.hpp"
#include "oracle/process/posix.hpp"

namespace gramlearn {

struct Invocation {
  std::string program;
  std::vector<std::string> arguments;
  std::vector<std::string> environment;
};

struct Streams {
  int input;
  int output;
  int errors;
};

// A process that leads a group of its own. Destruction kills the group and reaps the process.
class Child {
 public:
  // The process inherits `streams` and no other descriptor, signal mask or ignored signal.
  Child(const Invocation& invocation, Streams streams);
  // Adopts a child that was started in some other way.
  explicit Child(pid_t pid);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() { finish(); }

  [[nodiscard]] pid_t pid() const { return pid_; }
  // Readable once the process has ended.
  [[nodiscard]] int exit_fd() const { return exit_fd_.get(); }
  // How long the process has been ready to run without getting a core.
  [[nodiscard]] double seconds_starved() const;

  // Kills what is left of the group, and gives the wait status; none if somebody else took it.
  std::optional<int> finish();

 private:
  pid_t pid_;
  Descriptor exit_fd_;
  bool finished_ = false;
  std::optional<int> status_;
};

Verdict verdict_of_status(int wait_status);
// "exited with status 3", "was killed by SIGSEGV".
std::string describe_status(int wait_status);

}  // namespace gramlearn
