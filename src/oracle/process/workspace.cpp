// Killing a run's process group misses children that left the group, and nothing at all is killed
// if we die. So a janitor process sleeps on a socket, and cleans up when our end closes for any
// reason. It knows the oracle's descendants by a mark that they inherit in their environment.

#include "oracle/process/workspace.hpp"

#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>

#include "gramlearn/errors.hpp"
#include "oracle/process/sanitizers.hpp"

namespace gramlearn {
namespace {

namespace fs = std::filesystem;

constexpr const char* mark_variable = "GRAMLEARN_RUN";

// In clock ticks since boot; 0 if the process is gone.
unsigned long long start_time_of(const fs::path& process) {
  constexpr int fields_after_name = 20;
  const std::string status = read_start(process / "stat", 1024);
  std::size_t at = status.rfind(')');
  for (int field = 0; field < fields_after_name && at != std::string::npos; ++field) {
    at = status.find(' ', at + 1);
  }
  return at == std::string::npos ? 0 : std::strtoull(&status[at], nullptr, 10);
}

// A process older than the janitor cannot be the oracle's, and is not looked into.
bool kill_marked(const std::string& mark) {
  constexpr std::size_t max_environment = 1 << 22;
  const unsigned long long since = start_time_of("/proc/self");
  bool found = false;
  std::error_code error;
  for (fs::directory_iterator entry("/proc", error); entry != end(entry); entry.increment(error)) {
    const pid_t pid = std::atoi(entry->path().filename().c_str());
    if (pid > 0 && start_time_of(entry->path()) >= since &&
        read_start(entry->path() / "environ", max_environment).find(mark) != std::string::npos) {
      found |= kill(pid, SIGKILL) == 0;
    }
  }
  return found;
}

[[noreturn]] void run_janitor(int lifeline, const fs::path& folder,
                              const std::string& mark) noexcept {
  setsid();
  dup2(lifeline, 0);
  closefrom(1);
  char byte = 0;
  while (read(0, &byte, 1) < 0 && errno == EINTR) {
  }
  // A marked process may fork while the list is read, and one in mid-exec shows no environment.
  constexpr int max_sweeps = 1000;
  for (int sweep = 0, clean = 0; clean < 2 && sweep < max_sweeps; ++sweep) {
    clean = kill_marked(mark) ? 0 : clean + 1;
    usleep(500);
  }
  std::error_code ignored;
  fs::remove_all(folder, ignored);
  _exit(0);
}

fs::path make_temporary_folder() {
  const char* variable = std::getenv("TMPDIR");
  const fs::path parent = fs::absolute(variable != nullptr && *variable != 0 ? variable : "/tmp");
  std::string name = parent / "gramlearn-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    fail_system("make a temporary folder in " + parent.string() + " (TMPDIR)");
  }
  // Messages are searched for this path, which some programs resolve.
  return fs::canonical(name);
}

}  // namespace

Workspace::Workspace() {
  Channel channel;
  folder_ = make_temporary_folder();
  for (char** variable = environ; *variable != nullptr; ++variable) {
    environment_.emplace_back(*variable);
  }
  add_sanitizer_options(environment_);
  set_variable(environment_, "TMPDIR", folder_);
  set_variable(environment_, mark_variable, folder_);
  const std::string mark = environment_.back() + '\0';

  // The janitor keeps every signal blocked: it ends only when its work is done.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  janitor_ = fork();
  if (janitor_ == 0) {
    run_janitor(channel.theirs.get(), folder_, mark);
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (janitor_ < 0) {
    rmdir(folder_.c_str());
    fail_system("start a process");
  }
  lifeline_ = std::move(channel.ours);
}

Workspace::~Workspace() {
  shutdown(lifeline_.get(), SHUT_RDWR);
  while (waitpid(janitor_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

void set_variable(std::vector<std::string>& environment, const std::string& name,
                  const std::string& value) {
  const std::string prefix = name + "=";
  std::erase_if(environment, [&](const std::string& entry) { return entry.starts_with(prefix); });
  environment.push_back(prefix + value);
}

}  // namespace gramlearn
