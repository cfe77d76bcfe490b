#include "python_oracle.hpp"

#include "gramlearn/function_oracle.hpp"
#include "oracle/budget_clock.hpp"

namespace gramlearn::python {

bool is_command(py::handle source) { return PyCallable_Check(source.ptr()) == 0; }

std::vector<std::string> command_words(py::handle command) {
  return command.attr("_words")().cast<std::vector<std::string>>();
}

ProcessOptions process_options(py::handle command, Interruption& interruption,
                               std::optional<double> max_seconds) {
  using Text = std::optional<std::string>;
  ProcessOptions options;
  options.driver = driver_named(command.attr("driver").cast<std::string>());
  options.jobs = command.attr("jobs").cast<std::optional<unsigned>>().value_or(0);
  read_attribute(command, "timeout", options.timeout_seconds);
  read_attribute(command, "suffix", options.suffix);
  std::tie(options.input_name, options.accept_if, options.reject_if) =
      command.attr("_texts")().cast<std::tuple<Text, Text, Text>>();
  options.interrupted = interruption.poller();
  options.max_seconds = max_seconds;
  return options;
}

std::unique_ptr<Oracle> make_oracle(py::handle source, Interruption& interruption,
                                    std::optional<double> max_seconds) {
  if (is_command(source)) {
    return std::make_unique<ProcessOracle>(command_words(source),
                                           process_options(source, interruption, max_seconds));
  }
  const BudgetClock clock({.max_seconds = max_seconds});
  return std::make_unique<FunctionOracle>(FunctionOracle::BatchWithMessages(
      [source, clock, &interruption](std::span<const std::string> inputs) {
        return interruption.call_python([&] {
          std::vector<Answer> answers;
          // A plain function answers lazily, so the time budget can end a batch midway.
          for (const py::handle answer : source(to_bytes_list(inputs))) {
            auto [verdict, message] = answer.cast<std::pair<int, std::string>>();
            answers.push_back({static_cast<Verdict>(verdict), std::move(message)});
            if (answers.size() < inputs.size()) clock.check();
          }
          return answers;
        });
      }));
}

}  // namespace gramlearn::python
