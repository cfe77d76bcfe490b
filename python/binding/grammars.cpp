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

// Offsets in the result index `text`, whether it is str or bytes. The GIL stays held, since it is
// what keeps two threads from sharing the parser.
ParseResult parse_text(Parser& parser, const py::object& text, Symbol start, bool derivation) {
  const ParseOptions options{.start = start, .derivation = derivation};
  if (py::isinstance<py::str>(text)) return parser.parse(code_points(text), options);
  return parser.parse(text.cast<std::string_view>(), options);
}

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
                         std::size_t max_bytes, bool cover, bool invalid) {
  const GenerateOptions options{
      .count = count, .seed = seed, .max_bytes = max_bytes, .cover = cover, .invalid = invalid};
  Interruption interruption;
  const auto interrupted = interruption.poller();
  std::vector<std::string> inputs;
  interruption.run([&] {
    return generate(grammar, options, [&](std::string_view input) {
      if (interrupted()) throw Stopped(StopReason::interrupted);
      inputs.emplace_back(input);
    });
  });
  return to_bytes_list(inputs);
}

py::dict compare_grammars(const Grammar& first, const Grammar& second, bool tokens,
                          std::size_t max_length, std::size_t samples, std::uint64_t seed) {
  Interruption interruption;
  const CompareOptions options{.unit = tokens ? LetterUnit::tokens : LetterUnit::characters,
                               .max_length = max_length,
                               .samples = samples,
                               .seed = seed,
                               .interrupted = interruption.poller()};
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
                        const std::string& name) {
  return export_grammar(grammar, export_format_named(format),
                        {.alphabet = export_alphabet_named(alphabet), .name = name});
}

std::string report_page(const Grammar& grammar, const std::string& title,
                        const std::optional<std::string>& stats_json) {
  ReportOptions options{.title = title};
  if (stats_json) options.stats = read_stats(*stats_json).learning;
  return report_html(grammar, options);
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
  py::class_<Parser>(module, "Parser").def(py::init<const Grammar&>()).def("parse", parse_text);

  module.def(
      "read_ebnf", [](std::string_view text) { return read_ebnf(text); }, NoGil());
  module.def("write_ebnf", write_ebnf, NoGil());
  module.def(
      "load_grammar", [](const std::string& path) { return load_grammar(path); }, NoGil());
  module.def(
      "save_grammar",
      [](const Grammar& grammar, const std::string& path) { save_grammar(grammar, path); },
      NoGil());
  module.def("read_inputs",
             [](const std::string& path) { return to_bytes_list(read_inputs(path).texts); });
  module.def("generate", generate_inputs);
  module.def("compare", compare_grammars);
  module.def("export", export_text, NoGil());
  module.def("report", report_page, NoGil());
}

}  // namespace gramlearn::python
