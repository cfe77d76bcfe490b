#include "oracle/process/spawn_runner.hpp"

#include <sys/stat.h>

#include <optional>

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
  const int error = unlink(path.c_str()) == 0 ? 0 : errno;
  if (error == EISDIR) {
    std::filesystem::remove_all(path);
  } else if (error == ENOENT) {
    mkdir(std::filesystem::path(path).parent_path().c_str(), S_IRWXU);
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

Child SpawnRunner::start(const std::string& input, const Output& output) {
  create_input_file(input_file_, input);
  ++context_.executions;
  if (context_.command.names_input()) {
    return {invocation_, {context_.null.get(), output.output_end(), output.errors_end()}};
  }
  const Descriptor file(open(input_file_.c_str(), O_RDONLY | O_CLOEXEC), "open a temporary file");
  return {invocation_, {file.get(), output.output_end(), output.errors_end()}};
}

Outcome SpawnRunner::run_one(const std::string& input, const Waiter& waiter, bool patient) {
  Output output(context_.rules, input_file_);
  Child child = start(input, output);
  output.close_ends();
  const double limit = context_.options.timeout_seconds;
  std::optional<PatientDeadline> patience;
  if (patient) {
    patience.emplace(child, limit);
  }
  while (!output.wait_readable(waiter, child.exit_fd(),
                               patience ? patience->get() : deadline_after(limit))) {
    if (!patience || !patience->extend()) {
      return context_.rules.judge(Verdict::timeout, output.take());
    }
  }
  const int status = status_of_ended(child);
  return context_.rules.judge_exit(status, output.take());
}

void SpawnRunner::run(std::span<const std::string> inputs, std::span<Outcome> outcomes,
                      const Waiter& waiter) {
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    outcomes[i] = run_one(inputs[i], waiter);
  }
}

}  // namespace gramlearn
