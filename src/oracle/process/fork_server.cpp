#include "oracle/process/fork_server.hpp"

#include <fmt/core.h>
#include <sys/socket.h>

#include <csignal>
#include <cstdlib>
#include <future>

#include "oracle/process/spawn_runner.hpp"

namespace gramlearn {
namespace {

using fork_protocol::Message;

// The server takes both additions out again, for the sake of programs that the oracle starts.
std::vector<std::string> with_preload(std::vector<std::string> environment,
                                      const std::string& library) {
  const char* others = std::getenv("LD_PRELOAD");
  set_variable(environment, "LD_PRELOAD",
               others != nullptr ? fmt::format("{}:{}", others, library) : library);
  // Otherwise each run would look up its symbols again.
  if (std::getenv("LD_BIND_NOW") == nullptr) {
    set_variable(environment, "LD_BIND_NOW", "gramlearn");
  }
  return environment;
}

}  // namespace

ForkServer::ForkServer(RunContext& context, const std::string& library, unsigned stats_to_pass,
                       const Waiter& waiter)
    : context_(context),
      input_path_(context.input_file()),
      input_file_(create_input_file(input_path_, "")),
      output_(context.rules, input_path_) {
  fstat(input_file_.get(), &input_status_);
  const Descriptor reader(open(input_path_.c_str(), O_RDONLY | O_CLOEXEC), "open a temporary file");
  start({context.command.program(), context.command.words_for(input_path_),
         with_preload(context.workspace.environment(), library)},
        context.command.names_input() ? context.null.get() : reader.get(), stats_to_pass, waiter);
  const std::optional<Message> greeting = receive(waiter);
  if (!greeting) {
    throw ForkServerFault{"its server does not answer"};
  }
  if (greeting->kind != Message::Kind::ready) {
    throw ForkServerFault{
        fmt::format("it holds descriptor {} open, which runs cannot share", greeting->value)};
  }
}

// A trace cannot be waited for with poll, so it gets a thread while this one keeps the time.
void ForkServer::start(const Invocation& invocation, int standard_input, unsigned stats_to_pass,
                       const Waiter& waiter) {
  const PollFlag traced;
  std::promise<void> started;
  std::future<void> running = started.get_future();
  const Streams streams{standard_input, output_.output_end(), output_.errors_end()};
  std::future<void> trace = std::async(std::launch::async, [&] {
    try {
      server_.emplace(start_traced(invocation, streams, channel_.theirs.get()));
    } catch (...) {
      started.set_exception(std::current_exception());
      return;
    }
    started.set_value();
    try {
      run_to_fork_point(server_->pid(), input_status_, stats_to_pass);
    } catch (...) {
      traced.set();
      throw;
    }
    traced.set();
  });
  running.get();
  channel_.theirs = {};
  output_.close_ends();
  try {
    if (!waiter.wait_readable(traced.fd(), deadline_after(context_.options.timeout_seconds))) {
      throw ForkServerFault{"it does not reach its input within the timeout"};
    }
  } catch (...) {
    kill(server_->pid(), SIGKILL);
    throw;
  }
  trace.get();
}

// At the end of its channel the server kills the group of the current run, which is not ours.
ForkServer::~ForkServer() {
  constexpr int grace_milliseconds = 1000;
  shutdown(channel_.ours.get(), SHUT_RDWR);
  pollfd exit{server_->exit_fd(), POLLIN, 0};
  poll(&exit, 1, grace_milliseconds);
  std::error_code ignored;
  std::filesystem::remove_all(std::filesystem::path(input_path_).parent_path(), ignored);
}

std::optional<Message> ForkServer::receive(const Waiter& waiter) {
  if (!output_.wait_readable(waiter, channel_.ours.get(),
                             deadline_after(context_.options.timeout_seconds))) {
    return std::nullopt;
  }
  Message message{};
  if (recv(channel_.ours.get(), &message, sizeof message, 0) != sizeof message) {
    throw ForkServerFault{"its server dies"};
  }
  return message;
}

Outcome ForkServer::run(const std::string& input, const Waiter& waiter) {
  overwrite(input_file_, input);
  output_.take();  // the last run's children may have printed as they were killed
  ++context_.executions;
  send(channel_.ours.get(), "!", 1, MSG_NOSIGNAL);
  const std::optional<Message> message = receive(waiter);
  if (!message) {
    return {Verdict::timeout};
  }
  if (message->kind != Message::Kind::ended) {
    throw ForkServerFault{"it signals itself by a process id from before the fork"};
  }
  struct stat now{};
  if (lstat(input_path_.c_str(), &now) != 0 || now.st_ino != input_status_.st_ino ||
      now.st_mode != input_status_.st_mode) {
    throw ForkServerFault{"it removes or replaces its input"};
  }
  return context_.rules.judge_exit(message->value, output_.take());
}

}  // namespace gramlearn
