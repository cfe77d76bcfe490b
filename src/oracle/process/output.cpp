#include "oracle/process/output.hpp"

#include <absl/strings/str_replace.h>
#include <fcntl.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <vector>

#include "gramlearn/limits.hpp"

namespace gramlearn {
namespace {

// Longer output is searched in windows. A match of up to the overlap's length is never missed.
constexpr std::size_t output_window = 4 * limits::mebibyte;
constexpr std::size_t output_overlap = limits::mebibyte;

}  // namespace

std::string without_folder_of(const std::string& file, std::string_view text) {
  if (file.empty() || text.find('/') == std::string_view::npos) {
    return std::string(text);
  }
  const std::string folder = file.substr(0, file.rfind('/'));
  const std::string workspace = folder.substr(0, folder.rfind('/'));
  const std::string tail = file.substr(workspace.size());
  // Lua, for one, shows only the end of a long path.
  std::string rest;
  for (std::size_t at = 0; (at = text.find(tail)) != std::string_view::npos;) {
    const std::string_view before = text.substr(0, at);
    const auto kept =
        std::mismatch(before.rbegin(), before.rend(), workspace.rbegin(), workspace.rend()).first;
    rest.append(before.begin(), kept.base()).append(file, folder.size() + 1);
    text.remove_prefix(at + tail.size());
  }
  return absl::StrReplaceAll(rest.append(text), {{folder, "."}, {workspace, "$TMPDIR"}});
}

Output::Output(const OutputRules& rules, std::string input_file)
    : rules_(rules), input_file_(std::move(input_file)) {
  for (Stream& stream : streams_) {
    std::array ends{-1, -1};
    stream.reader = Descriptor(pipe2(ends.data(), O_CLOEXEC) == 0 ? ends[0] : -1, "make a pipe");
    stream.writer = Descriptor(ends[1], "make a pipe");
  }
}

void Output::close_ends() {
  for (Stream& stream : streams_) {
    stream.writer = {};
  }
}

bool Output::wait(const Waiter& waiter, std::span<pollfd> watched, Deadline deadline) {
  std::vector<pollfd> all(watched.begin(), watched.end());
  for (const Stream& stream : streams_) {
    all.push_back({stream.reader.get(), POLLIN, 0});
  }
  while (waiter.wait(all, deadline)) {
    for (std::size_t n = 0; n < streams_.size(); ++n) {
      pollfd& pipe = all[watched.size() + n];
      if (pipe.revents != 0 && read_waiting(streams_[n]) == 0) {
        streams_[n].reader = {};
        pipe.fd = -1;
      }
    }
    std::copy_n(all.begin(), watched.size(), watched.begin());
    if (std::ranges::any_of(watched, [](const pollfd& one) { return one.revents != 0; })) {
      return true;
    }
    // A flood leaves the waiter no pause in which to notice either of these.
    waiter.check();
    if (std::chrono::steady_clock::now() >= deadline) {
      break;
    }
  }
  return false;
}

bool Output::wait_readable(const Waiter& waiter, int fd, Deadline deadline) {
  pollfd watched{fd, POLLIN, 0};
  return wait(waiter, {&watched, 1}, deadline);
}

std::size_t Output::read_waiting(Stream& stream) {
  int waiting = 0;
  if (stream.reader.get() < 0 || ioctl(stream.reader.get(), FIONREAD, &waiting) != 0 ||
      waiting == 0) {
    return 0;
  }
  if (stream.text.size() >= output_window) {
    std::string start = scan(stream, true);
    stream.start = std::move(start);
    stream.text.erase(0, stream.text.size() - output_overlap);
  }
  const std::size_t before = stream.text.size();
  stream.text.resize(before + static_cast<std::size_t>(waiting));
  if (read(stream.reader.get(), &stream.text[before], stream.text.size() - before) != waiting) {
    fail_system("read the oracle's output");
  }
  return stream.text.size() - before;
}

std::string Output::scan(const Stream& stream, bool more_follows) {
  const std::string text = without_folder_of(input_file_, stream.text);
  rules_.find_patterns(text, {!stream.start.empty(), more_follows}, marks_);
  if (&stream == streams_.data()) {
    rules_.find_sanitizer_report(text, marks_);
  }
  return stream.start.empty() ? text.substr(0, Answer::max_message_bytes) : stream.start;
}

Transcript Output::take() {
  std::string message;
  for (Stream& stream : streams_) {
    read_waiting(stream);
    if (!stream.text.empty()) {
      message += message.empty() || message.ends_with('\n') ? "" : "\n";
      message += scan(stream, false);
      stream.text.clear();
      stream.start.clear();
    }
  }
  if (message.empty()) {
    rules_.find_patterns("", {}, marks_);
  }
  message.resize(std::min(message.size(), Answer::max_message_bytes));
  return {std::move(message), std::exchange(marks_, {})};
}

}  // namespace gramlearn
