#include "oracle/process/lines_runner.hpp"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <optional>

#include "gramlearn/limits.hpp"
#include "gramlearn/text.hpp"
#include "oracle/process/harness.hpp"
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
    "which a space and a message may follow, and nothing else; see docs/oracles.md";

std::string frame_batch(std::span<const std::string> inputs) {
  std::string request = fmt::format("{}\n", inputs.size());
  for (const std::string& input : inputs) {
    fmt::format_to(std::back_inserter(request), "{}\n", input.size());
    request += input;
  }
  return request;
}

bool is_answer(std::string_view line) {
  const std::string_view word = line.substr(0, line.find(' '));
  return word == "accept" || word == "reject";
}

}  // namespace

class LinesRunner::Worker {
 public:
  // The harness host answers on its standard input, which leaves both outputs to the harness.
  Worker(const Invocation& invocation, const OutputRules& rules, bool harness)
      : output_(rules, ""),
        child_(invocation,
               {channel_.theirs.get(), harness ? output_.output_end() : channel_.theirs.get(),
                output_.errors_end()}) {
    channel_.theirs = {};
    output_.close_ends();
  }

  Transcript take_output() { return output_.take(); }

  // How a worker that gave no answer ended.
  Outcome last_words(const Waiter& waiter) {
    Outcome outcome{ended_ ? Verdict::crash : Verdict::timeout};
    if (ended_ && output_.wait_readable(waiter, child_.exit_fd(), deadline_after(1))) {
      outcome.wait_status = child_.finish();
    }
    outcome.printed = output_.take();
    return outcome;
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
    for (std::size_t searched = 0;
         unread_.find('\n', searched) == std::string::npos && unread_.size() < line_limit();) {
      searched = unread_.size();
      const auto events = static_cast<short>(sent_ < request_.size() ? POLLIN | POLLOUT : POLLIN);
      std::array watched{pollfd{channel_.ours.get(), events, 0},
                         pollfd{child_.exit_fd(), POLLIN, 0}};
      if (ended_ || !output_.wait(waiter, watched, deadline)) {
        return std::nullopt;
      }
      send_some();
      receive_some(watched[1].revents != 0);
    }
    const std::size_t end = std::min(unread_.find('\n'), line_limit());
    std::string line = unread_.substr(0, end);
    unread_.erase(0, end + 1);
    if (line.ends_with('\r')) {
      line.pop_back();
    }
    return line;
  }

 private:
  // Only a message makes a line long.
  [[nodiscard]] std::size_t line_limit() const {
    return unread_.starts_with("accept ") || unread_.starts_with("reject ") ? limits::input_bytes
                                                                            : max_line_length;
  }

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
  Output output_;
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
  auto worker = std::make_unique<Worker>(invocation_, context_.rules, hosts_harness());
  const double limit = std::max(context_.options.timeout_seconds, min_start_up_seconds);
  const std::optional<std::string> line = worker->next_line(waiter, deadline_after(limit));
  if (line == "ready") {
    worker->take_output();
    return worker;
  }
  std::string cause = fmt::format("was not ready after {} s", limit);
  const Outcome end = worker->last_words(waiter);
  if (line) {
    cause = "printed " + quote(*line);
  } else if (end.wait_status) {
    cause = describe_status(*end.wait_status) + " before it was ready";
  }
  if (!end.printed.message.empty()) {
    cause += ", after the message " + quote_message(end.printed.message);
  }
  const std::string& name = context_.command.words()[0];
  if (hosts_harness()) {
    const std::string failure = line.value_or("it " + cause);
    throw OracleError(
        fmt::format("{}: cannot load the harness: {}; {}", name, failure, harness_remedy(failure)));
  }
  throw OracleError(fmt::format("{}: the worker {}; {}", name, cause, protocol_remedy));
}

Outcome LinesRunner::read_answer(std::string_view line) const {
  if (!is_answer(line) || line.size() >= limits::input_bytes) {
    throw OracleError(fmt::format("{}: the worker printed {}; {}", context_.command.words()[0],
                                  quote(line.substr(0, max_line_length)), protocol_remedy));
  }
  Transcript printed;
  if (const std::size_t space = line.find(' '); space != std::string_view::npos) {
    printed.message = absl::StrReplaceAll(std::string(line.substr(space + 1)),
                                          {{R"(\n)", "\n"}, {R"(\r)", "\r"}, {R"(\\)", "\\"}});
  }
  context_.rules.find_patterns(printed.message, {}, printed.marks);
  printed.message = printed.message.substr(0, Answer::max_message_bytes);
  return context_.rules.judge(line.starts_with("accept") ? Verdict::accept : Verdict::reject,
                              std::move(printed));
}

std::size_t LinesRunner::exchange(std::span<const std::string> inputs, std::span<Outcome> outcomes,
                                  const Waiter& waiter, bool patient) {
  // The worker is kept only if it answers everything, so it is never out of step.
  std::unique_ptr<Worker> worker = worker_ ? std::move(worker_) : start(waiter);
  const double limit = context_.options.timeout_seconds;
  std::optional<PatientDeadline> patience;
  if (patient) {
    patience.emplace(worker->child(), limit);
  }
  worker->post(frame_batch(inputs));
  std::optional<std::string> line;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    ++context_.executions;
    line = worker->next_line(waiter, deadline_after(limit));
    while (!line && !worker->ended() && patience && patience->extend()) {
      line = worker->next_line(waiter, patience->get());
    }
    if (!line) {
      outcomes[i] = worker->last_words(waiter);
      return hosts_harness() && !outcomes[i].printed.message.empty() ? 0 : i;
    }
    outcomes[i] = read_answer(*line);
  }
  if (!worker->unread().empty()) {
    throw OracleError(fmt::format("{}: the worker gave more answers than there were inputs; {}",
                                  context_.command.words()[0], protocol_remedy));
  }
  worker_ = std::move(worker);
  if (Transcript printed = hosts_harness() ? worker_->take_output() : Transcript();
      !printed.message.empty()) {
    one_by_one_ = true;
    if (inputs.size() > 1) {
      return 0;
    }
    outcomes[0] = context_.rules.judge(line == "accept" ? Verdict::accept : Verdict::reject,
                                       std::move(printed));
  }
  return inputs.size();
}

void LinesRunner::run(std::span<const std::string> inputs, std::span<Outcome> outcomes,
                      const Waiter& waiter) {
  const bool fresh = !worker_;
  const Deadline soon = deadline_after(lines_batch_seconds);
  const std::size_t answered = exchange(inputs, outcomes, waiter, false);
  appetite_ = std::chrono::steady_clock::now() < soon
                  ? std::clamp(2 * inputs.size(), appetite_, max_lines_batch)
                  : std::max<std::size_t>(appetite_ / 2, 1);
  if (inputs.size() == 1 && (fresh || outcomes[0].verdict == Verdict::timeout)) {
    return;
  }
  // Answers may have died in the worker's buffer, and a worker may die of old age. So an input is
  // blamed only if it brings down a new worker by itself.
  for (std::size_t i = answered; i < inputs.size(); ++i) {
    run(inputs.subspan(i, 1), outcomes.subspan(i, 1), waiter);
  }
}

Outcome LinesRunner::retry(const std::string& input, const Waiter& waiter) {
  Outcome outcome;
  worker_.reset();
  exchange({&input, 1}, {&outcome, 1}, waiter, true);
  return outcome;
}

}  // namespace gramlearn
