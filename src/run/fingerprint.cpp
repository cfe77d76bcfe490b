#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "gramlearn/formats.hpp"
#include "gramlearn/limits.hpp"
#include "gramlearn/stats.hpp"
#include "oracle/digest.hpp"

namespace gramlearn {
namespace {

// A grammar saved as plain JSON has gained helpers, named NAME_2 and so on after their rules.
bool may_have_had(const Grammar& grammar, std::size_t rules) {
  std::set<std::string_view> names;
  std::size_t helpers = 0;
  for (const Rule& rule : grammar.rules) {
    const std::string_view name = rule.name;
    const std::size_t mark = name.find_last_not_of("0123456789");
    helpers +=
        mark != name.npos && name[mark] == '_' && names.contains(name.substr(0, mark)) ? 1 : 0;
    names.insert(name);
  }
  return rules <= grammar.rules.size() && rules + helpers >= grammar.rules.size();
}

}  // namespace

std::vector<std::string> fingerprints_of(const Grammar& grammar) {
  const std::string ebnf = write_ebnf(grammar);
  std::vector<std::string> prints{short_hex(digest_of(ebnf))};
  // The plain form of a larger grammar takes seconds, which a stopped run does not have.
  if (ebnf.size() <= limits::mebibyte) {
    prints.push_back(short_hex(digest_of(write_json(grammar))));
  }
  return prints;
}

bool check_stats_belong(const RunStats& stats, const Grammar& grammar, std::string_view source) {
  const auto refuse = [&](std::string_view evidence) {
    throw InputError(
        fmt::format("{}: these are the statistics of another grammar: {}; give those of the run "
                    "that wrote this one, or none",
                    source, evidence));
  };
  if (!stats.fingerprints.empty()) {
    const std::vector<std::string> prints = fingerprints_of(grammar);
    if (std::ranges::find_first_of(prints, stats.fingerprints) != prints.end()) {
      return true;
    }
    if (prints.size() > 1 || stats.fingerprints.size() > 1) {
      refuse("the rules differ, or have been edited since");
    }
  }
  if (stats.rules > 0 && !may_have_had(grammar, stats.rules)) {
    refuse(fmt::format("its number of rules was {}, not {}", stats.rules, grammar.rules.size()));
  }
  return false;
}

}  // namespace gramlearn
