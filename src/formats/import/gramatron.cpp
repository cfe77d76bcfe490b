#include "formats/import/gramatron.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

#include "formats/json_reader.hpp"
#include "formats/rule_table.hpp"
#include "gramlearn/text.hpp"

namespace gramlearn {
namespace {

// Names, and 'text' with its quotes. There are no escapes. None if a quote is not closed.
std::optional<std::vector<std::string_view>> gramatron_symbols(std::string_view body) {
  constexpr std::string_view ends_of_name = "' \t\n\r\f\v";
  std::vector<std::string_view> symbols;
  for (std::size_t at = 0; at < body.size();) {
    std::size_t end = std::min(body.find_first_of(ends_of_name, at), body.size());
    if (body[at] == '\'') {
      end = body.find('\'', at + 1);
      if (end++ == std::string_view::npos) {
        return std::nullopt;
      }
    }
    if (end > at) {
      symbols.push_back(body.substr(at, end - at));
    }
    at = std::max(end, at + 1);
  }
  return symbols;
}

class GramatronReader {
 public:
  GramatronReader(std::string_view text, std::string_view source, std::string_view remedy)
      : json_(text, source, remedy), table_(text, source) {}

  Grammar read() && {
    JsonReader ahead = json_;
    ahead.object([&](const std::u32string& key, std::size_t) {
      keys_.insert(encode(key));
      ahead.array([&] { ahead.string(); });
    });
    std::vector<std::string> heads;
    std::optional<RuleId> start;
    json_.object([&](const std::u32string& key, std::size_t offset) {
      head_ = encode(key);
      std::vector<Expr> alternatives;
      json_.array([&] { alternatives.push_back(alternative()); });
      // The tool starts at the first entry, and ignores the others.
      if (head_ == "Start" && alternatives.size() > 1 && alternatives[0].kind == Expr::Kind::rule) {
        alternatives.resize(1);
      }
      table_.define(head_, offset, choice(std::move(alternatives)));
      heads.push_back(head_);
    });
    json_.end();
    // Without "Start" the tool is told on its command line.
    std::erase_if(heads, [&](const std::string& head) {
      return keys_.contains("Start") ? head != "Start" : used_.contains(head);
    });
    if (heads.size() == 1) {
      start = table_.mention(heads[0], 0);
    } else if (std::ranges::count(heads, "PROGRAM") > 0) {
      start = table_.mention("PROGRAM", 0);  // as in all of the tool's own grammars
    }
    Grammar grammar = std::move(table_).finish(start);
    if (!start && grammar.rules.size() > 1) {
      json_.fail(0, R"(this Gramatron grammar does not name its start, as in "Start": ["RULE"])");
    }
    return grammar;
  }

 private:
  Expr alternative() {
    const std::size_t offset = json_.offset();
    const std::string body = encode(json_.string());
    std::optional<std::vector<std::string_view>> symbols = gramatron_symbols(body);
    // In Greibach form the one text runs to the last quote, so it may hold a quote.
    if (const std::size_t last = body.rfind('\''); !symbols && body.starts_with('\'') && last > 0) {
      symbols = gramatron_symbols(std::string_view(body).substr(last + 1));
      symbols->insert(symbols->begin(), std::string_view(body).substr(0, last + 1));
    }
    if (!symbols) {
      json_.fail(offset, "a ' in this string of a Gramatron grammar is not closed");
    }
    std::vector<Expr> items;
    for (const std::string_view symbol : *symbols) {
      if (!symbol.starts_with('\'') && !keys_.contains(std::string(symbol))) {
        json_.fail(offset, fmt::format("{} is no rule, and Gramatron writes text in single quotes",
                                       quote(symbol)));
      }
      items.push_back(symbol.starts_with('\'') ? text(symbol) : rule(std::string(symbol), offset));
    }
    return sequence(std::move(items));
  }

  // The mutator knows one escape, and only as a whole text.
  static Expr text(std::string_view quoted) {
    return literal(quoted == R"('\n')" ? U"\n" : decode(quoted.substr(1, quoted.size() - 2)));
  }

  Expr rule(const std::string& name, std::size_t offset) {
    if (name != head_) {
      used_.insert(name);
    }
    return reference(table_.mention(name, offset));
  }

  JsonReader json_;
  RuleTable table_;
  std::string head_;
  std::unordered_set<std::string> keys_;
  std::unordered_set<std::string> used_;  // by another rule
};

}  // namespace

Grammar read_gramatron(std::string_view text, std::string_view source, std::string_view remedy) {
  return GramatronReader(text, source, remedy).read();
}

}  // namespace gramlearn
