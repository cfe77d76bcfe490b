#include "exact_arguments.hpp"

#include <fmt/core.h>

#include <charconv>

#include "gramlearn/errors.hpp"
#include "gramlearn/text.hpp"

namespace gramlearn::cli {
namespace {

// "yokomori", or "angluin" or "one-nonterminal" with an optional ":K".
LearnerChoice rival_named(std::string_view text) {
  const std::string_view name = text.substr(0, text.find(':'));
  LearnerChoice rival{.algorithm = name == "yokomori" ? Algorithm::yokomori : Algorithm::angluin,
                      .one_nonterminal = name == "one-nonterminal"};
  bool valid = text == "yokomori" || name == "angluin" || rival.one_nonterminal;
  if (name != text) {
    const auto [stop, error] = std::from_chars(name.end() + 1, text.end(), rival.k.emplace());
    valid = valid && error == std::errc{} && stop == text.end();
  }
  if (!valid) {
    throw InputError(
        fmt::format("--dovetail: {} is not a learner; use yokomori, angluin, one-nonterminal, or "
                    "one of the last "
                    "two with a k, as in angluin:3",
                    quote(text)));
  }
  return rival;
}

void require_with(bool used, bool fits, std::string_view options, std::string_view needs) {
  if (used && !fits) {
    throw InputError(fmt::format("{} can be used only with {}", options, needs));
  }
}

}  // namespace

void ExactArguments::declare(std::vector<Option>& options) {
  options.insert(
      options.end(),
      {{"--algorithm", "NAME", &algorithm, "Use an exact learner", false, {"angluin", "yokomori"}},
       {"--as-published", "", &as_published, "Turn its refinements off"},
       {"--no-pruning", "", &no_pruning,
        "Keep the first accepted grammar, with its redundant rules"},
       {"--trace", "", &trace, "Show each query, counterexample and rule change"},
       {"-k", "N", &k, "Angluin: nonterminals per right side (default: the teacher's, else 2)"},
       {"--one-nonterminal", "", &one_nonterminal, "Angluin: ask plain membership queries only"},
       {"--all-empty-holes", "", &all_empty_holes, "Angluin: keep the tightest bound, at any cost"},
       {"--full-equivalence", "", &full_equivalence, "Angluin: check every nonterminal"},
       {"--no-letter-helpers", "", &no_letter_helpers,
        "Yokomori: contexts are the only nonterminals"},
       {"--dovetail", "LEARNER", &dovetail,
        "Take turns with yokomori, angluin[:K] or one-nonterminal[:K]"},
       {"--max-equivalence-queries", "N", &max_equivalence_queries, "Limit of an exact learner"},
       {"--max-positive-steps", "N", &max_positive_steps,
        "Limit of an exact learner (default: 5000 for Angluin, 20 for Yokomori)"},
       {"--max-rules", "N", &max_rules, "Limit of an exact learner"},
       {"--max-contexts", "N", &max_contexts, "Limit of Yokomori's learner"},
       {"--teacher", "GRAMMAR", &teacher, "Learn from a grammar file"},
       {"--tokens", "", &tokens, "Letters are the teacher's literals, or the words of --alphabet"},
       {"--max-length", "N", &max_length, "With --teacher: as for compare"},
       {"--max-work", "N", &max_work, "With --teacher: as for compare"},
       {"--samples", "N", &samples, "With --teacher: as for compare"},
       {"--epsilon", "X", &epsilon, "With a program: the error allowed (default: 0.01)"},
       {"--delta", "X", &delta, "With a program: the risk of a larger one (default: 0.01)"},
       {"--nonterminal-context", "NAME=A@@B", &contexts,
        "With a program: NAME is what it accepts between A and B; may repeat"},
       {"--nonterminal-command", "NAME=COMMAND", &commands,
        "With a program: NAME is what COMMAND accepts; may repeat"},
       {"--ask", "", &ask, "Learn from you; --store keeps your answers"},
       {"--alphabet", "LETTERS", &alphabet,
        "With --ask: the letters. With a program: further ones"},
       {"--nonterminal", "NAME", &nonterminals,
        "With --ask: a nonterminal, the start first; may repeat"}});
}

void ExactArguments::check(const LearnArguments& common) const {
  if (!algorithm) {
    throw InputError("these options need an exact learner; add --algorithm angluin or yokomori");
  }
  const bool program = !common.seeds.empty() || !common.command.empty();
  const int teachers = (teacher ? 1 : 0) + (ask ? 1 : 0) + (program ? 1 : 0);
  if (teachers != 1 || (program && (common.seeds.empty() || common.command.empty()))) {
    throw InputError(
        "an exact learner needs one teacher; give --teacher GRAMMAR, or --ask, or --seeds DIR with "
        "-- PROGRAM [ARG...]");
  }
  const bool angluin = algorithm == "angluin";
  require_with(k || one_nonterminal || all_empty_holes || full_equivalence, angluin,
               "-k, --one-nonterminal, --all-empty-holes and --full-equivalence",
               "--algorithm angluin");
  require_with(no_letter_helpers, !angluin || dovetail == "yokomori", "--no-letter-helpers",
               "Yokomori's learner");
  require_with(max_length || max_work || samples, teacher.has_value(),
               "--max-length, --max-work and --samples", "--teacher");
  require_with(tokens, !program, "--tokens", "--teacher or --ask");
  require_with(epsilon || delta || !contexts.empty() || !commands.empty(), program,
               "--epsilon, --delta, --nonterminal-context and --nonterminal-command", "a program");
  require_with(alphabet || common.store, !teacher, "--alphabet and --store", "a program or --ask");
  require_with(!nonterminals.empty(), ask, "--nonterminal", "--ask");
  require_with(ask, alphabet.has_value(), "--ask", "--alphabet LETTERS");
}

ExactOptions ExactArguments::exact_options() const {
  ExactOptions options{
      .learner = {.algorithm = algorithm == "angluin" ? Algorithm::angluin : Algorithm::yokomori,
                  .as_published = as_published,
                  .prune = !no_pruning,
                  .k = k,
                  .one_nonterminal = one_nonterminal,
                  .all_empty_holes = all_empty_holes,
                  .equivalence = full_equivalence ? Equivalence::full : Equivalence::start,
                  .letter_helpers = !no_letter_helpers},
      .max_equivalence_queries = max_equivalence_queries,
      .max_positive_steps = max_positive_steps,
      .max_rules = max_rules,
      .max_contexts = max_contexts};
  if (dovetail) {
    options.rival = rival_named(*dovetail);
    options.rival->as_published = as_published;
    options.rival->prune = !no_pruning;
    options.rival->all_empty_holes = all_empty_holes;
    options.rival->equivalence = options.learner.equivalence;
    options.rival->letter_helpers = !no_letter_helpers;
  }
  if (trace) {
    options.on_event = [](const Event& event) { note(to_string(event)); };
  }
  return options;
}

}  // namespace gramlearn::cli
