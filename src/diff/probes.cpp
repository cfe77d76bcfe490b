#include "diff/probes.hpp"

#include <algorithm>
#include <array>
#include <random>
#include <set>

#include "diff/pieces.hpp"
#include "gramlearn/errors.hpp"
#include "gramlearn/generate.hpp"
#include "grammar/walk.hpp"

namespace gramlearn {
namespace {

using namespace std::string_view_literals;

// clang-format off
constexpr std::array odd_insertions{
    "\0"sv, "\x01"sv, "\t"sv, "\n"sv, "\v"sv, "\f"sv, "\r"sv, "\x7f"sv, " "sv,
    // Invalid UTF-8: stray, overlong, a surrogate, beyond U+10FFFF.
    "\xff"sv, "\xc0\x80"sv, "\xed\xa0\x80"sv, "\xf4\x90\x80\x80"sv,
    // A letter, a no-break space, a byte order mark, a line separator.
    "\u00e9"sv, "\u00a0"sv, "\ufeff"sv, "\u2028"sv,
    "\\"sv, "\\u0000"sv, "\\ud800"sv, "\\udc00"sv, "\\x41"sv, "\\e"sv, "\\/"sv, "\\\n"sv,
    ","sv, "."sv, "-"sv, "+"sv, "_"sv, ":"sv, ";"sv, "="sv, "\""sv, "'"sv, "#"sv, "/**/"sv, "//\n"sv,
    "0"sv, "e"sv};
constexpr std::array odd_numbers{
    "00"sv, "-0"sv, "13"sv, "32"sv, "60"sv, "99"sv, "256"sv, "65536"sv, "4294967296"sv,
    "9223372036854775808"sv, "1e999"sv, "1e-999"sv, "0x1f"sv, "NaN"sv, "Infinity"sv, "inf"sv};
// clang-format on

struct ProbeEdit {
  std::size_t sentence;
  std::size_t begin;
  std::size_t end;
  std::string_view with;
};

class EditPlanner {
 public:
  void visit(std::size_t sentence, std::string_view text) {
    const std::vector<Piece> pieces = pieces_of(text);
    const std::string shape = '^' + shape_of(text) + '$';
    bool quoted = false;
    for (std::size_t i = 0; i <= pieces.size(); ++i) {
      const std::size_t at = i < pieces.size() ? pieces[i].begin : text.size();
      // The inside of a string is one place, whatever it holds, up to its escapes.
      const bool in_text = quoted && shape[i] != '\\';
      if (is_new(in_text ? (is_in_key(shape, i) ? "key" : "text") : "gap" + shape.substr(i, 2))) {
        for (const std::string_view with : odd_insertions) {
          (in_text ? in_strings : insertions).push_back({sentence, at, at, with});
        }
      }
      if (i < pieces.size() && is_new("piece" + (in_text ? "" : shape.substr(i, 3)))) {
        change_piece(sentence, text, pieces[i]);
      }
      quoted ^= shape[i + 1] == '"' && shape[i] != '\\';
    }
    if (is_new("whole" + shape.substr(0, 3) + shape.substr(shape.size() - 2))) {
      changes.push_back({sentence, 0, 0, text});
    }
    repeat_lines(sentence, text);
  }

  std::vector<ProbeEdit> in_strings;
  std::vector<ProbeEdit> changes;
  std::vector<ProbeEdit> insertions;

 private:
  bool is_new(std::string place) { return places_.insert(std::move(place)).second; }

  static bool is_in_key(const std::string& shape, std::size_t i) {
    const std::size_t close = std::min(shape.find('"', i + 1), shape.size() - 2);
    const char next = shape[shape.find_first_not_of(' ', close + 1)];
    return next == ':' || next == '=';
  }

  void change_piece(std::size_t sentence, std::string_view text, const Piece& piece) {
    const std::string_view spelling = text.substr(piece.begin, piece.end - piece.begin);
    changes.push_back({sentence, piece.begin, piece.end, ""});
    changes.push_back({sentence, piece.begin, piece.begin, spelling});
    changes.push_back({sentence, piece.begin, text.size(), ""});
    if (piece.kind == '0') {
      for (const std::string_view with : odd_numbers) {
        changes.push_back({sentence, piece.begin, piece.end, with});
      }
    }
  }

  void repeat_lines(std::size_t sentence, std::string_view text) {
    for (std::size_t begin = 0, end = 0; (end = text.find('\n', begin)) != std::string::npos;
         begin = end + 1) {
      const std::string_view line = text.substr(begin, end + 1 - begin);
      if (is_new("line" + shape_of(line).substr(0, 3))) {
        changes.push_back({sentence, begin, begin, line});
      }
    }
  }

  std::set<std::string> places_;
};

}  // namespace

std::vector<std::string> sample_probes(Grammar grammar, std::size_t count, std::uint64_t seed,
                                       const std::function<bool()>& interrupted) {
  constexpr std::size_t longest = 120;
  // A stopped run leaves whole seeds as literals, which fit no probe and are slow to compile.
  for (Rule& rule : grammar.rules) {
    for_each_expr(rule.body, [](Expr& expr) {
      if (expr.text.size() > longest) {
        expr = choice({});
      }
    });
  }
  std::vector<std::string> probes;
  // Short sentences hold one oddity at a time, and are quick to shrink.
  for (const std::size_t max_bytes : {longest / 5, longest}) {
    for (const bool invalid : {false, true}) {
      stop_if(interrupted);
      try {
        generate(grammar, {count / 4, seed, max_bytes, false, invalid, interrupted},
                 [&](std::string_view probe) { probes.emplace_back(probe); });
      } catch (const InputError&) {
        continue;  // the language has no sentence so short
      }
    }
  }
  return probes;
}

std::vector<std::string> edit_probes(std::vector<std::string> sentences, std::size_t count,
                                     std::uint64_t seed, const std::function<bool()>& interrupted) {
  std::ranges::sort(sentences, is_shorter);
  EditPlanner planner;
  for (std::size_t i = 0; i < sentences.size(); ++i) {
    stop_if(interrupted);
    planner.visit(i, sentences[i]);
  }
  // The places of short sentences are the basic ones; the rest of the count is drawn at random.
  std::vector<std::string> probes;
  std::mt19937_64 random(seed);
  const auto take = [&](std::vector<ProbeEdit>& edits, std::size_t share) {
    for (std::size_t n = 0; n < std::min(share, edits.size()); ++n) {
      if (n >= share / 2) {
        std::swap(edits[n], edits[n + random() % (edits.size() - n)]);
      }
      stop_if(interrupted);
      const ProbeEdit& edit = edits[n];
      probes.push_back(replaced(sentences[edit.sentence], edit.begin, edit.end, edit.with));
    }
  };
  take(planner.in_strings, count / 3);
  take(planner.changes, count / 3);
  take(planner.insertions, count - probes.size());
  return probes;
}

}  // namespace gramlearn
