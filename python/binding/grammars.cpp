#include <map>
#include <memory>
#include <vector>

#include "gramlearn/compare.hpp"
#include "gramlearn/export.hpp"
#include "gramlearn/files.hpp"
#include "gramlearn/formats.hpp"
#include "gramlearn/generate.hpp"
#include "gramlearn/parse.hpp"
#include "gramlearn/report.hpp"
#include "gramlearn/stats.hpp"
#include "gramlearn/text.hpp"
#include "interruption.hpp"
#include "module.hpp"

namespace gramlearn::python {
namespace {

using namespace py::literals;
using NoGil = py::call_guard<py::gil_scoped_release>;

// A parser serves one parse at a time, but a signal handler may start another or switch threads.
// The GIL stays held, and guards the list.
class Parsers {
 public:
  explicit Parsers(Grammar grammar) : grammar_(std::move(grammar)) {}

  // Offsets in the result index `text`, whether it is str or bytes.
  ParseResult parse(const py::object& text, Symbol start, bool derivation,
                    std::optional<double> max_seconds) {
    ParseOptions options{.start = start, .derivation = derivation, .interrupted = [] {
                           if (PyErr_CheckSignals() != 0) throw py::error_already_set();
                           return false;
                         }};
    if (max_seconds) {
      options.interrupted =
          watch_budget({.max_seconds = max_seconds, .interrupted = options.interrupted});
    }
    if (idle_.empty()) idle_.push_back(std::make_shared<Parser>(grammar_));
    const std::shared_ptr<Parser> parser = std::move(idle_.back());
    idle_.pop_back();
    ParseResult result = py::isinstance<py::str>(text)
                             ? parser->parse(code_points(text), options)
                             : parser->parse(text.cast<std::string_view>(), options);
    idle_.push_back(parser);
    if (derivation && grammar_.lexis) name_copies(result.derivation, parser->bnf());
    return result;
  }

 private:
  // Lowering copies rules. Each copy bears its rule's name, and gets its rule's number here.
  void name_copies(Derivation& derivation, const Bnf& bnf) {
    std::map<std::string_view, Symbol> first_with_name;
    for (std::size_t symbol = rule_of_.size(); symbol < bnf.nonterminals.size(); ++symbol) {
      rule_of_.push_back(
          first_with_name.emplace(bnf.nonterminals[symbol].name, symbol).first->second);
    }
    for (DerivationNode& node : derivation) node.symbol = rule_of_[node.symbol];
  }

  std::vector<Symbol> rule_of_;
  Grammar grammar_;
  std::vector<std::shared_ptr<Parser>> idle_;
};

// The descendants of `node` that stand for rules, the nearest or all: (node, rule, begin, end).
py::list rules_below(const ParseResult& result, std::size_t node, Symbol rule_count, bool all) {
  const Derivation& nodes = result.derivation;
  py::list found;
  for (std::size_t at = node + 1; at < node + nodes.at(node).size;) {
    const DerivationNode& child = nodes[at];
    const bool is_rule = child.symbol < rule_count;
    if (is_rule) found.append(py::make_tuple(at, child.symbol, child.begin, child.end));
    at += is_rule && !all ? child.size : 1;
  }
  return found;
}

py::list generate_inputs(const Grammar& grammar, std::size_t count, std::uint64_t seed,
                         std::size_t max_bytes, bool cover, bool invalid,
                         std::optional<double> max_seconds) {
  Interruption interruption;
  const GenerateOptions options{
      .count = count,
      .seed = seed,
      .max_bytes = max_bytes,
      .cover = cover,
      .invalid = invalid,
      .interrupted =
          watch_budget({.max_seconds = max_seconds, .interrupted = interruption.poller()})};
  return to_bytes_list(interruption.run([&] { return generate(grammar, options); }));
}

py::dict compare_grammars(const Grammar& first, const Grammar& second, bool tokens,
                          std::size_t max_length, std::size_t samples, std::uint64_t seed,
                          std::optional<double> max_seconds) {
  Interruption interruption;
  const CompareOptions options{.unit = tokens ? LetterUnit::tokens : LetterUnit::characters,
                               .max_length = max_length,
                               .samples = samples,
                               .seed = seed,
                               .interrupted = interruption.poller(),
                               .max_seconds = max_seconds};
  const Comparison comparison = interruption.run([&] { return compare(first, second, options); });
  py::object witness = py::none();
  if (const auto& found = comparison.witness) {
    witness = py::make_tuple(to_str(found->text), found->in_first, found->shortest);
  }
  return py::dict("witness"_a = witness, "agree_below"_a = comparison.agree_below,
                  "checked"_a = describe_checks(comparison));
}

py::list rule_names(const Grammar& grammar) {
  py::list names;
  for (const Rule& rule : grammar.rules) names.append(to_str(decode(rule.name)));
  return names;
}

std::string export_text(const Grammar& grammar, std::string_view format, std::string_view alphabet,
                        const std::string& name, std::optional<double> max_seconds) {
  const ExportOptions options{.alphabet = export_alphabet_named(alphabet), .name = name};
  return Interruption().run_aside(
      [grammar, options, to = export_format_named(format)] {
        return export_grammar(grammar, to, options);
      },
      max_seconds);
}

std::string report_page(const Grammar& grammar, const std::string& title,
                        const std::optional<std::string>& stats_json,
                        std::optional<double> max_seconds) {
  return Interruption().run_aside(
      [grammar, title, stats_json] {
        ReportOptions options{.title = title};
        if (stats_json) {
          const RunStats stats = read_stats(*stats_json);
          check_stats_belong(stats, grammar, "stats");
          options.stats = stats.learning;
        }
        return report_html(grammar, options);
      },
      max_seconds);
}

py::tuple inputs_at(const std::vector<std::string>& paths) {
  const Inputs inputs = Interruption().run_aside([paths] { return read_all_inputs(paths); });
  return py::make_tuple(to_bytes_list(inputs.texts), to_bytes_list(inputs.notes));
}

}  // namespace

void bind_grammars(py::module_& module) {
  py::class_<Grammar>(module, "Grammar")
      .def("equals", [](const Grammar& left, const Grammar& right) { return left == right; })
      .def("rule_names", rule_names);
  py::class_<ParseResult>(module, "ParseResult")
      .def_readonly("accepted", &ParseResult::accepted)
      .def_readonly("error_offset", &ParseResult::error_offset)
      .def("below", rules_below)
      .def("describe", [](ParseResult result, std::string_view bytes, std::size_t byte_offset) {
        result.error_offset = byte_offset;
        return describe_rejection(result, bytes, "input");
      });
  py::class_<Parsers>(module, "Parser").def(py::init<Grammar>()).def("parse", &Parsers::parse);

  module.def("read_ebnf", [](std::string_view text) { return read_ebnf(text); }, NoGil());
  module.def("write_ebnf", write_ebnf, NoGil());
  module.def("load_grammar", [](const std::string& path) { return load_grammar(path); }, NoGil());
  module.def(
      "save_grammar",
      [](const Grammar& grammar, const std::string& path) { save_grammar(grammar, path); },
      NoGil());
  module.def("read_inputs", inputs_at);
  module.def("generate", generate_inputs);
  module.def("compare", compare_grammars);
  module.def("export", export_text);
  module.def("report", report_page);
}

}  // namespace gramlearn::python
