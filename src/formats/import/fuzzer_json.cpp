// Grammar-Mutator:  {"<a>": [["text", "<b>"], []]}
// The Fuzzing Book: {"<start>": ["text<b>", ""]}
// Nautilus:         [["A", "text{B}"], ["A", ""]]
// Gramatron:        {"A": ["'text' B"], "Start": ["A"]}

#include <algorithm>
#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "formats/byte_order_mark.hpp"
#include "formats/import/gramatron.hpp"
#include "formats/json_reader.hpp"
#include "formats/native_names.hpp"
#include "formats/rule_table.hpp"
#include "gramlearn/import.hpp"
#include "gramlearn/text.hpp"

namespace gramlearn {
namespace {

constexpr std::string_view fuzzer_json_remedy = "see the JSON formats in docs/exports.md";

void append_text(std::vector<Expr>& items, std::u32string_view text) {
  if (!items.empty() && items.back().kind == Expr::Kind::text) {
    items.back().text += text;
  } else {
    items.push_back(literal(std::u32string(text)));
  }
}

// These formats have no classes, so a list of single characters is how they write one.
Expr choice_with_class(std::vector<Expr> alternatives) {
  const auto is_character = [](const Expr& expr) { return expr.text.size() == 1; };
  constexpr std::ptrdiff_t min_class_size = 3;
  if (std::ranges::count_if(alternatives, is_character) >= min_class_size) {
    std::vector<CharSet::Range> members;
    for (const Expr& alternative : alternatives) {
      if (is_character(alternative)) {
        members.push_back({alternative.text[0], alternative.text[0]});
      }
    }
    std::erase_if(alternatives, is_character);
    alternatives.push_back(one_of(CharSet(std::move(members))));
  }
  return choice(std::move(alternatives));
}

class FuzzerJsonReader {
 public:
  FuzzerJsonReader(std::string_view text, std::string_view source)
      : text_(text),
        source_(source),
        json_(text, source, fuzzer_json_remedy),
        table_(text, source) {}

  Grammar read() && {
    if (json_.peek() == '[') {
      read_nautilus();
    } else {
      survey_dictionary();
      if (is_gramatron()) {
        return read_gramatron(text_, source_, fuzzer_json_remedy);
      }
      read_dictionary();
    }
    json_.end();
    return std::move(table_).finish(start_);
  }

 private:
  // In Grammar-Mutator a string is a rule if it is a key, so the keys are read first.
  void survey_dictionary() {
    JsonReader ahead = json_;
    ahead.object([&](const std::u32string& key, std::size_t) {
      keys_.insert(key);
      ahead.array([&] {
        if (ahead.peek() == '[') {
          has_lists_ = true;
          ahead.array([&] { ahead.string(); });
        } else {
          ahead.string();
        }
      });
    });
  }

  // The Fuzzing Book has strings too, but all its keys are in angle brackets.
  [[nodiscard]] bool is_gramatron() const {
    const auto bracketed = [](const std::u32string& key) { return key.starts_with('<'); };
    return !has_lists_ && (keys_.contains(U"Start") || std::ranges::none_of(keys_, bracketed));
  }

  // Grammar-Mutator starts at the first key, whatever its name.
  void read_dictionary() {
    json_.object([&](const std::u32string& key, std::size_t offset) {
      std::vector<Expr> alternatives;
      json_.array([&] { alternatives.push_back(json_.peek() == '[' ? tokens() : expansion()); });
      table_.define(encode(key), offset, choice_with_class(std::move(alternatives)));
      if (key == U"<start>" && !has_lists_) {
        start_ = table_.mention(encode(key), offset);
      }
    });
  }

  // Grammar-Mutator's generator stores its trees in Latin-1, so U+0080 to U+00FF are bytes.
  Expr tokens() {
    std::vector<Expr> items;
    json_.array([&] {
      const std::size_t offset = json_.offset();
      std::u32string token = json_.string();
      if (keys_.contains(token)) {
        items.push_back(reference(table_.mention(encode(token), offset)));
        return;
      }
      if (std::ranges::all_of(token, [](char32_t code) { return code <= 0xFF; })) {
        for (char32_t& code : token) {
          code += code < 0x80 ? 0 : raw_byte_base;
        }
      }
      append_text(items, token);
    });
    for (Expr& item : items) {
      item.text = decode(encode(item.text));
    }
    return sequence(std::move(items));
  }

  // A rule is whatever matches <[^<> ]*>.
  Expr expansion() {
    const std::size_t offset = json_.offset();
    const std::u32string text = json_.string();
    std::vector<Expr> items;
    for (std::size_t at = 0; at < text.size(); ++at) {
      const std::size_t end = text[at] == '<' ? text.find_first_of(U"<> ", at + 1) : text.npos;
      if (end != text.npos && text[end] == '>') {
        items.push_back(reference(table_.mention(encode(text.substr(at, end + 1 - at)), offset)));
        at = end;
      } else {
        append_text(items, {&text[at], 1});
      }
    }
    return sequence(std::move(items));
  }

  void read_nautilus() {
    struct Definition {
      std::string name;
      std::size_t offset = 0;
      std::vector<Expr> alternatives;
    };
    std::vector<Definition> definitions;
    std::unordered_map<std::string, std::size_t> index_of;
    json_.array([&] {
      const std::size_t offset = json_.offset();
      json_.expect('[');
      const std::string name = encode(json_.string());
      const auto [entry, is_new] = index_of.try_emplace(name, definitions.size());
      if (is_new) {
        definitions.push_back({name, offset});
      }
      json_.expect(',');
      definitions[entry->second].alternatives.push_back(nautilus_format());
      while (json_.take(',')) {
        json_.string();
      }
      json_.expect(']');
    });
    // Nautilus adds START ::= FIRST to whatever the file says of START.
    if (!definitions.empty() && definitions[0].name != "START" &&
        (index_of.contains("START") || mentions_start_)) {
      const std::size_t index = index_of.try_emplace("START", definitions.size()).first->second;
      definitions.resize(std::max(definitions.size(), index + 1), {"START"});
      definitions[index].alternatives.push_back(reference(table_.mention(definitions[0].name, 0)));
      start_ = table_.mention("START", 0);
    }
    for (auto& [name, offset, alternatives] : definitions) {
      table_.define(name, offset, choice_with_class(std::move(alternatives)));
    }
  }

  // A rule is {NAME} or {NAME:label}. A backslash escapes only a brace. Any other { is lost, as
  // Nautilus's tokenizer passes over it.
  Expr nautilus_format() {
    const std::size_t offset = json_.offset();
    const std::u32string text = json_.string();
    std::vector<Expr> items;
    for (std::size_t at = 0; at < text.size(); ++at) {
      if (text[at] != '{') {
        at += text[at] == '\\' && (text[at + 1] == '{' || text[at + 1] == '}') ? 1 : 0;
        append_text(items, {&text[at], 1});
        continue;
      }
      const std::size_t end = text.find_first_of(U"}\\", at);
      if (end == text.npos || text[end] != '}' || end == at + 1) {
        continue;
      }
      const std::string inside = encode(text.substr(at + 1, end - at - 1));
      const std::string name = inside.substr(0, inside.find(':'));
      mentions_start_ |= name == "START";
      items.push_back(reference(table_.mention(name, offset)));
      at = end;
    }
    return sequence(std::move(items));
  }

  std::string_view text_;
  std::string_view source_;
  JsonReader json_;
  RuleTable table_;
  std::unordered_set<std::u32string> keys_;
  bool has_lists_ = false;
  bool mentions_start_ = false;
  std::optional<RuleId> start_;
};

}  // namespace

Grammar read_fuzzer_json(std::string_view text, std::string_view source) {
  Grammar grammar = FuzzerJsonReader(grammar_text(text, source), source).read();
  std::vector<std::string> names = native_names(grammar);
  for (std::size_t rule = 0; rule < names.size(); ++rule) {
    grammar.rules[rule].name = std::move(names[rule]);
  }
  return grammar;
}

// No member of the plain format is an array.
bool is_fuzzer_json(std::string_view text, std::string_view source) {
  JsonReader json(text, source, fuzzer_json_remedy);
  if (json.take('{') && json.peek() == '"') {
    json.string();
    json.take(':');
  }
  return json.peek() == '[';
}

}  // namespace gramlearn
