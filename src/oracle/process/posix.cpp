#include "oracle/process/posix.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "gramlearn/errors.hpp"

namespace gramlearn {
namespace {

// Children find their standard streams and their channel below this, so nothing else may be there.
constexpr int lowest_private_descriptor = 4;

std::string_view remedy_for(int error) {
  switch (error) {
    case ENOSPC:
    case EDQUOT:
    case EFBIG:
      return "; free some space, or point TMPDIR at another disk";
    case EMFILE:
    case ENFILE:
    case EAGAIN:
    case ENOMEM:
      return "; lower --jobs, or raise the limit with ulimit";
    default:
      return "";
  }
}

}  // namespace

void fail_system(std::string_view action) {
  const int error = errno;
  throw OracleError(fmt::format("cannot {}: {}{}", action, std::generic_category().message(error),
                                remedy_for(error)));
}

Descriptor::Descriptor(int result, std::string_view action) : fd_(result) {
  if (result >= 0 && result < lowest_private_descriptor) {
    fd_ = fcntl(result, F_DUPFD_CLOEXEC, lowest_private_descriptor);
    close(result);
  }
  if (fd_ < 0) {
    fail_system(action);
  }
}

Channel::Channel() {
  std::array ends{-1, -1};
  socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
  ours = Descriptor(ends[0], "make a socket pair");
  theirs = Descriptor(ends[1], "make a socket pair");
}

PollFlag::PollFlag() : fd_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), "make an event") {}

void PollFlag::set() const { eventfd_write(fd(), 1); }

void PollFlag::clear() const {
  eventfd_t count = 0;
  eventfd_read(fd(), &count);
}

void overwrite(const Descriptor& file, std::string_view bytes) {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count =
        pwrite(file.get(), &bytes[done], bytes.size() - done, static_cast<off_t>(done));
    if (count < 0) {
      fail_system("write a temporary file");
    }
    done += static_cast<std::size_t>(count);
  }
  if (ftruncate(file.get(), static_cast<off_t>(bytes.size())) != 0) {
    fail_system("write a temporary file");
  }
}

std::string read_start(const std::string& path, std::size_t limit) {
  std::string content;
  const int fd = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  std::array<char, 4096> block;
  for (ssize_t count = 0;
       content.size() < limit && (count = read(fd, block.data(), block.size())) > 0;) {
    content.append(block.data(), static_cast<std::size_t>(count));
  }
  close(fd);
  return content.substr(0, limit);
}

std::vector<char*> c_strings(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& string : strings) {
    pointers.push_back(const_cast<char*>(string.c_str()));
  }
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace gramlearn
