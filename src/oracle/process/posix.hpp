#pragma once

#include <unistd.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gramlearn {

// Throws OracleError for errno: "cannot ACTION: cause; remedy".
[[noreturn]] void fail_system(std::string_view action);

class Descriptor {
 public:
  Descriptor() = default;
  // Takes the result of a system call, which fails as `action` if it is negative.
  Descriptor(int result, std::string_view action);
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor() {
    if (fd_ >= 0) {
      close(fd_);
    }
  }

  [[nodiscard]] int get() const { return fd_; }

 private:
  int fd_ = -1;
};

// The two ends of a stream socket. Unlike a pipe's, a dead reader raises no SIGPIPE.
struct Channel {
  Channel();
  Descriptor ours;
  Descriptor theirs;
};

// A flag that poll can wait for.
class PollFlag {
 public:
  PollFlag();
  void set() const;
  void clear() const;
  [[nodiscard]] int fd() const { return fd_.get(); }

 private:
  Descriptor fd_;
};

// Makes `bytes` the whole content of a file, in place.
void overwrite(const Descriptor& file, std::string_view bytes);

// The start of a small file such as those of /proc; empty if it cannot be read.
std::string read_start(const std::string& path, std::size_t limit);

// The null-terminated array that exec takes. It points into `strings`.
std::vector<char*> c_strings(const std::vector<std::string>& strings);

}  // namespace gramlearn
