#include <optional>
#include <vector>

#include "gramlearn/function_oracle.hpp"
#include "gramlearn/learn.hpp"
#include "gramlearn/program.hpp"
#include "gramlearn/score.hpp"
#include "gramlearn/stats.hpp"
#include "interruption.hpp"
#include "module.hpp"
#include "python_oracle.hpp"
#include "run/seed_watcher.hpp"

namespace gramlearn::python {
namespace {

using namespace py::literals;

Inputs numbered(const std::string& name, const std::vector<std::string>& texts) {
  Inputs inputs{.texts = texts};
  for (std::size_t i = 0; i < texts.size(); ++i) {
    inputs.names.push_back(name + '[' + std::to_string(i) + ']');
  }
  return inputs;
}

LearnOptions learn_options(py::handle settings, Interruption& interruption) {
  LearnOptions options;
  read_attribute(settings, "seed", options.seed);
  read_attribute(settings, "max_queries", options.budget.max_queries);
  read_attribute(settings, "max_seconds", options.budget.max_seconds);
  read_attribute(settings, "start_from", options.from);
  read_attribute(settings, "words", options.words);
  read_attribute(settings, "black_box", options.black_box);
  options.budget.interrupted = interruption.poller();
  if (!settings.attr("on_progress").is_none()) {
    options.on_progress = [settings, &interruption](const Progress& point) {
      interruption.notify_python([&] {
        settings.attr("on_progress")(point.phase, point.queries, point.seconds, point.alternatives,
                                     point.precision);
      });
    };
  }
  return options;
}

LearnedRun learn_from_command(const std::vector<std::string>& seeds, py::handle command,
                              py::handle settings, Interruption& interruption) {
  const LearnOptions options = learn_options(settings, interruption);
  ProcessOptions process = process_options(command, interruption, options.budget.max_seconds);
  process.on_notice = [&](const std::string& notice) {
    interruption.notify_python([&] { settings.attr("on_notice")(py::bytes(notice)); });
  };
  Program program(command_words(command),
                  {.process = process,
                   .store = settings.attr("store").cast<std::optional<std::string>>(),
                   .resume = settings.attr("resume").cast<bool>()});
  const Inputs named = numbered("seeds", seeds);
  return interruption.run_to_result([&] { return learn_program(named, program, options); });
}

LearnedRun learn_from_callable(const std::vector<std::string>& seeds, py::handle answer,
                               py::handle settings, Interruption& interruption) {
  const LearnOptions options = learn_options(settings, interruption);
  const auto direct = make_oracle(answer, interruption, options.budget.max_seconds);
  std::uint64_t executions = 0;
  FunctionOracle counted(
      FunctionOracle::BatchWithMessages([&](std::span<const std::string> inputs) {
        executions += inputs.size();
        return direct->ask_with_messages(inputs);
      }));
  std::optional<StoredOracle> stored;
  if (const auto store = settings.attr("store").cast<std::optional<std::string>>()) {
    stored.emplace(counted, *store,
                   StoreOptions{.identity = settings.attr("identity").cast<std::string>(),
                                .resume = settings.attr("resume").cast<bool>()});
  }
  SeedWatcher oracle(stored ? static_cast<Oracle&>(*stored) : counted, seeds);
  Learned learned = interruption.run_to_result([&] { return learn(seeds, oracle, options); });
  if (stored && learned.stats.stop == StopReason::finished) {
    stored->finish();
  }
  RunStats stats{std::move(learned.stats), executions, learned.grammar.rules.size(), "python"};
  stats.rejected_seed_messages = oracle.messages(stats.learning.rejected_seeds);
  stats.fingerprints = fingerprints_of(learned.grammar);
  return {std::move(learned.grammar), std::move(stats)};
}

py::tuple learn_grammar(const std::vector<std::string>& seeds, py::handle source,
                        py::handle settings) {
  Interruption interruption;
  LearnedRun run = is_command(source) ? learn_from_command(seeds, source, settings, interruption)
                                      : learn_from_callable(seeds, source, settings, interruption);
  return py::make_tuple(std::move(run.grammar), write_stats(run.stats), interruption.held());
}

py::list ask_oracle(py::handle source, const std::vector<std::string>& inputs) {
  Interruption interruption;
  const auto oracle = make_oracle(source, interruption);
  py::list answers;
  for (const Answer& answer : interruption.run([&] {
         return restart_if_withdrawn([&] { return oracle->ask_with_messages(inputs); });
       })) {
    answers.append(py::make_tuple(static_cast<int>(answer.verdict), py::bytes(answer.message)));
  }
  return answers;
}

py::dict score_grammar(const Grammar& grammar, const std::vector<std::string>& tests,
                       py::handle source, std::size_t samples, std::uint64_t seed,
                       std::optional<double> max_seconds) {
  Interruption interruption;
  const ScoreOptions options{
      samples, seed,
      watch_budget({.max_seconds = max_seconds, .interrupted = interruption.poller()})};
  const auto oracle = make_oracle(source, interruption, max_seconds);
  const Score result = interruption.run([&] {
    auto* const program = dynamic_cast<ProcessOracle*>(oracle.get());
    return program != nullptr ? score_program(grammar, numbered("tests", tests), *program, options)
                              : score(grammar, tests, *oracle, options);
  });
  return py::dict("precision"_a = result.precision.value, "recall"_a = result.recall,
                  "f1"_a = result.f1, "rejection"_a = result.rejection,
                  "invalid_samples"_a = to_bytes_list(result.precision.invalid),
                  "unparsed_tests"_a = to_bytes_list(result.unparsed_tests),
                  "timeouts"_a = to_bytes_list(result.unanswered.timeouts),
                  "crashes"_a = to_bytes_list(result.unanswered.crashes),
                  "rejected_tests"_a = result.rejected_tests, "warnings"_a = result.warnings);
}

}  // namespace

void bind_learning(py::module_& module) {
  module.def("learn", learn_grammar);
  module.def("ask", ask_oracle);
  module.def("score", score_grammar);
  module.def("split_command",
             [](std::string_view line) { return to_bytes_list(split_command(line)); });
}

}  // namespace gramlearn::python
