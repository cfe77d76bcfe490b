#include "oracle/process/spawn_runner.hpp"

#include <fmt/core.h>

#include <array>

#include "gramlearn/text.hpp"
#include "oracle/process/patient_deadline.hpp"

namespace gramlearn {
namespace {

int status_of_ended(Child& child) {
  if (const std::optional<int> status = child.finish()) {
    return *status;
  }
  throw OracleError("cannot get the oracle's exit status; the caller must not ignore SIGCHLD");
}

}  // namespace

Descriptor create_input_file(const std::string& path, std::string_view input) {
  if (unlink(path.c_str()) != 0 && errno == EISDIR) {
    std::filesystem::remove_all(path);
  }
  Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600),
                  "make a temporary file");
  overwrite(file, input);
  return file;
}

SpawnRunner::SpawnRunner(RunContext& context)
    : context_(context),
      input_file_(context.input_file()),
      invocation_{context.command.program(), context.command.words_for(input_file_),
                  context.workspace.environment()} {}

Child SpawnRunner::start(const std::string& input, int output) {
  create_input_file(input_file_, input);
  ++context_.executions;
  if (context_.command.names_input()) {
    return {invocation_, {context_.null.get(), output, output}};
  }
  const Descriptor file(open(input_file_.c_str(), O_RDONLY | O_CLOEXEC), "open a temporary file");
  return {invocation_, {file.get(), output, output}};
}

Verdict SpawnRunner::run_one(const std::string& input, const Waiter& waiter) {
  Child child = start(input, context_.null.get());
  return waiter.wait_readable(child.exit_fd(), deadline_after(context_.options.timeout_seconds))
             ? verdict_of_status(status_of_ended(child))
             : Verdict::timeout;
}

void SpawnRunner::run(std::span<const std::string> inputs, std::span<Verdict> verdicts,
                      const Waiter& waiter) {
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    verdicts[i] = run_one(inputs[i], waiter);
  }
}

Verdict SpawnRunner::retry(const std::string& input, const Waiter& waiter) {
  Child child = start(input, context_.null.get());
  PatientDeadline deadline(child, context_.options.timeout_seconds);
  while (!waiter.wait_readable(child.exit_fd(), deadline.get())) {
    if (!deadline.extend()) {
      return Verdict::timeout;
    }
  }
  return verdict_of_status(status_of_ended(child));
}

std::string SpawnRunner::explain(const std::string& input, const Waiter& waiter) {
  constexpr std::size_t max_shown = 300;
  std::array ends{-1, -1};
  const Descriptor reader(pipe2(ends.data(), O_CLOEXEC) == 0 ? ends[0] : -1, "make a pipe");
  const Descriptor writer(ends[1], "make a pipe");
  Child child = start(input, writer.get());
  const Deadline deadline = deadline_after(context_.options.timeout_seconds);
  std::array watched{pollfd{child.exit_fd(), POLLIN, 0}, pollfd{reader.get(), POLLIN, 0}};
  std::string printed;
  while (waiter.wait(watched, deadline) && watched[1].revents != 0 &&
         std::chrono::steady_clock::now() < deadline) {
    std::array<char, 4096> block;
    const ssize_t count = std::max<ssize_t>(0, read(reader.get(), block.data(), block.size()));
    printed.append(block.data(), std::min<std::size_t>(count, max_shown - printed.size()));
  }
  printed.erase(printed.find_last_not_of(" \r\n") + 1);
  const std::string end = watched[0].revents != 0 ? describe_status(status_of_ended(child))
                                                  : fmt::format("ran past the timeout of {} s",
                                                                context_.options.timeout_seconds);
  return fmt::format("{} and printed {}", end, printed.empty() ? "nothing" : quote(printed));
}

}  // namespace gramlearn
