#include "oracle/process/lines_runner.hpp"

#include <fmt/core.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <optional>

#include "gramlearn/text.hpp"
#include "oracle/process/patient_deadline.hpp"

namespace gramlearn {
namespace {

constexpr std::size_t max_line_length = 500;
constexpr std::size_t max_lines_batch = 256;
constexpr double min_start_up_seconds = 60;
// Workers may answer only at the end of a batch, so batches must be far shorter than a timeout.
constexpr double lines_batch_seconds = 0.01;

constexpr std::string_view protocol_remedy =
    "with --driver lines a worker prints \"ready\", then \"accept\" or \"reject\" for each input, "
    "and nothing else; see docs/oracles.md";

std::string frame_batch(std::span<const std::string> inputs) {
  std::string request = fmt::format("{}\n", inputs.size());
  for (const std::string& input : inputs) {
    fmt::format_to(std::back_inserter(request), "{}\n", input.size());
    request += input;
  }
  return request;
}

}  // namespace

class LinesRunner::Worker {
 public:
  Worker(const Invocation& invocation, int null)
      : child_(invocation, {channel_.theirs.get(), channel_.theirs.get(), null}) {
    channel_.theirs = {};
  }

  Child& child() { return child_; }
  [[nodiscard]] bool ended() const { return ended_; }
  [[nodiscard]] const std::string& unread() const { return unread_; }

  void post(std::string request) {
    request_ = std::move(request);
    sent_ = 0;
    send_some();
  }

  // Goes on sending while it waits. None if the worker ends or the deadline passes.
  std::optional<std::string> next_line(const Waiter& waiter, Deadline deadline) {
    while (unread_.find('\n') == std::string::npos && unread_.size() < max_line_length) {
      const auto events = static_cast<short>(sent_ < request_.size() ? POLLIN | POLLOUT : POLLIN);
      std::array watched{pollfd{channel_.ours.get(), events, 0},
                         pollfd{child_.exit_fd(), POLLIN, 0}};
      if (ended_ || !waiter.wait(watched, deadline)) {
        return std::nullopt;
      }
      send_some();
      receive_some(watched[1].revents != 0);
    }
    const std::size_t end = std::min(unread_.find('\n'), max_line_length);
    std::string line = unread_.substr(0, end);
    unread_.erase(0, end + 1);
    if (line.ends_with('\r')) {
      line.pop_back();
    }
    return line;
  }

 private:
  void send_some() {
    if (sent_ < request_.size()) {
      const ssize_t count = send(channel_.ours.get(), &request_[sent_], request_.size() - sent_,
                                 MSG_DONTWAIT | MSG_NOSIGNAL);
      sent_ += static_cast<std::size_t>(std::max<ssize_t>(count, 0));
    }
  }

  // A worker's children may hold its end open, so its exit counts as the end of the stream.
  void receive_some(bool exited) {
    std::array<char, 4096> block;
    const ssize_t count = recv(channel_.ours.get(), block.data(), block.size(), MSG_DONTWAIT);
    if (count > 0) {
      unread_.append(block.data(), static_cast<std::size_t>(count));
    } else {
      ended_ = count == 0 || errno != EAGAIN || exited;
    }
  }

  Channel channel_;
  Child child_;
  std::string request_;
  std::size_t sent_ = 0;
  std::string unread_;
  bool ended_ = false;
};

LinesRunner::LinesRunner(RunContext& context, Invocation invocation)
    : context_(context), invocation_(std::move(invocation)) {}

LinesRunner::~LinesRunner() = default;

std::unique_ptr<LinesRunner::Worker> LinesRunner::start(const Waiter& waiter) {
  auto worker = std::make_unique<Worker>(invocation_, context_.null.get());
  const double limit = std::max(context_.options.timeout_seconds, min_start_up_seconds);
  const std::optional<std::string> line = worker->next_line(waiter, deadline_after(limit));
  if (line == "ready") {
    return worker;
  }
  std::string cause = fmt::format("was not ready after {} s", limit);
  if (line) {
    cause = "printed " + quote(*line);
  } else if (worker->ended() &&
             waiter.wait_readable(worker->child().exit_fd(), deadline_after(1))) {
    cause = describe_status(worker->child().finish().value_or(0)) + " before it was ready";
  }
  if (context_.options.driver == Driver::harness) {
    throw OracleError(fmt::format(
        "{}: cannot load the harness: {}; --driver harness needs a shared library that exports "
        "LLVMFuzzerTestOneInput",
        context_.command.words()[0], line.value_or("it " + cause)));
  }
  throw OracleError(
      fmt::format("{}: the worker {}; {}", context_.command.words()[0], cause, protocol_remedy));
}

std::size_t LinesRunner::exchange(std::span<const std::string> inputs, std::span<Verdict> verdicts,
                                  const Waiter& waiter, bool patient) {
  // The worker is kept only if it answers everything, so it is never out of step.
  std::unique_ptr<Worker> worker = worker_ ? std::move(worker_) : start(waiter);
  const double limit = context_.options.timeout_seconds;
  std::optional<PatientDeadline> patience;
  if (patient) {
    patience.emplace(worker->child(), limit);
  }
  worker->post(frame_batch(inputs));
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    ++context_.executions;
    std::optional<std::string> line = worker->next_line(waiter, deadline_after(limit));
    while (!line && !worker->ended() && patience && patience->extend()) {
      line = worker->next_line(waiter, patience->get());
    }
    if (!line) {
      verdicts[i] = worker->ended() ? Verdict::crash : Verdict::timeout;
      return i;
    }
    if (line != "accept" && line != "reject") {
      throw OracleError(fmt::format("{}: the worker printed {}; {}", context_.command.words()[0],
                                    quote(*line), protocol_remedy));
    }
    verdicts[i] = line == "accept" ? Verdict::accept : Verdict::reject;
  }
  if (!worker->unread().empty()) {
    throw OracleError(fmt::format("{}: the worker gave more answers than there were inputs; {}",
                                  context_.command.words()[0], protocol_remedy));
  }
  worker_ = std::move(worker);
  return inputs.size();
}

void LinesRunner::run(std::span<const std::string> inputs, std::span<Verdict> verdicts,
                      const Waiter& waiter) {
  const bool fresh = !worker_;
  const Deadline soon = deadline_after(lines_batch_seconds);
  const std::size_t answered = exchange(inputs, verdicts, waiter, false);
  appetite_ = std::chrono::steady_clock::now() < soon
                  ? std::clamp(2 * inputs.size(), appetite_, max_lines_batch)
                  : std::max<std::size_t>(appetite_ / 2, 1);
  if (inputs.size() == 1 && (fresh || verdicts[0] == Verdict::timeout)) {
    return;
  }
  // Answers may have died in the worker's buffer, and a worker may die of old age. So an input is
  // blamed only if it brings down a new worker by itself.
  for (std::size_t i = answered; i < inputs.size(); ++i) {
    run(inputs.subspan(i, 1), verdicts.subspan(i, 1), waiter);
  }
}

Verdict LinesRunner::retry(const std::string& input, const Waiter& waiter) {
  Verdict verdict{};
  worker_.reset();
  exchange({&input, 1}, {&verdict, 1}, waiter, true);
  return verdict;
}

std::string LinesRunner::explain(const std::string& input, const Waiter& waiter) {
  constexpr std::array phrases{"answered \"accept\"", "answered \"reject\"", "ran past the timeout",
                               "ended without an answer"};
  return phrases.at(static_cast<std::size_t>(retry(input, waiter)));
}

}  // namespace gramlearn
