#pragma once

#include <array>
#include <span>
#include <string>

#include "oracle/process/output_rules.hpp"
#include "oracle/process/waiter.hpp"

namespace gramlearn {

// The standard error and output of a process. They are pipes that are emptied during every wait,
// so a program may print any amount, in bounded memory.
class Output {
 public:
  // `input_file` may be empty. Its folder is left out of all that is printed.
  Output(const OutputRules& rules, std::string input_file);

  // The ends for the process. Close them once it has started.
  [[nodiscard]] int errors_end() const { return streams_[0].writer.get(); }
  [[nodiscard]] int output_end() const { return streams_[1].writer.get(); }
  void close_ends();

  // As Waiter's.
  [[nodiscard]] bool wait(const Waiter& waiter, std::span<pollfd> watched, Deadline deadline);
  [[nodiscard]] bool wait_readable(const Waiter& waiter, int fd, Deadline deadline);

  // What was printed since the last call.
  Transcript take();

 private:
  struct Stream {
    Descriptor reader;
    Descriptor writer;
    std::string text;   // all of it, or the latest part
    std::string start;  // empty until `text` has lost its start
  };

  // Reads what is in the pipe now, and gives its size.
  std::size_t read_waiting(Stream& stream);
  // Gives the start of the text.
  std::string scan(const Stream& stream, bool more_follows);

  const OutputRules& rules_;
  std::string input_file_;
  std::array<Stream, 2> streams_;
  Marks marks_;
};

// `text` without the folder of `file`, which is WORKSPACE/NUMBER/NAME, so that it does not depend
// on the job or the run.
std::string without_folder_of(const std::string& file, std::string_view text);

}  // namespace gramlearn
