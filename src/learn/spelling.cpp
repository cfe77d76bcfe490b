#include "learn/spelling.hpp"

#include <numeric>

#include "learn/network/chart.hpp"
#include "learn/structure/absorb.hpp"
#include "learn/structure/analogy.hpp"
#include "learn/structure/merge.hpp"
#include "learn/structure/promote.hpp"
#include "learn/structure/repair.hpp"
#include "learn/structure/widen.hpp"

namespace gramlearn::learning {
namespace {

// Notations to try beside the seeds' own. Within a group, the first decides whether the others are
// worth asking about.
using Notations = std::vector<std::vector<Text>>;

Notations number_notations() {
  return {{U"1", U"11", U"10", U"111"},
          {U"0"},
          {U"01", U"00"},
          {U"1.1", U"1.11", U"0.1", U"11.1", U"1.1111", U".1", U"1."},
          {U"1e1", U"1E1", U"1e11", U"1e+1", U"1e-1", U"1.1e1", U"0e1", U"0E1", U"1.11E+11"},
          {U"-1", U"-0", U"-1.1"},
          {U"+1"},
          {U"0x1", U"0x1f", U"0xF", U"0X1", U"0x1p1", U"0x1.1p-1"},
          {U"0b1", U"0b10", U"0B1"},
          {U"0o1", U"0o17"},
          {U"1_1", U"1_111_111", U"1.1_1"},
          {U"1L", U"1l", U"1LL", U"0x1L"},
          {U"1u", U"1U", U"1UL", U"1ul"},
          {U"1.1f", U"1.1F", U"1f", U"1e1f", U"1.1d", U"1.1D", U"1.1L"}};
}

Notations string_notations(const TokenType& type) {
  Notations contents{{U"q", U"qq"},
                     {U""},
                     {U"\\u0041", U"\\u00e9q"},
                     {U"\\x41"},
                     {U"\\u{41}", U"\\u{1F600}"},
                     {U"\\U00000041"},
                     {U"\\101", U"\\10"},
                     {U"q" + type.suffix + type.suffix + U"q"},
                     {U"\\\\", U"\\n", U"\\nq", U"q\\n", U"\\\n", U"\\\r\n", U"\\0"}};
  for (char32_t code = ' '; code < 0x7F; ++code) {
    if (!is_upper(code) && !is_digit(code)) contents.back().push_back({'\\', code});
  }
  for (std::vector<Text>& group : contents) {
    for (Text& content : group) content = type.prefix + content + type.suffix;
  }
  return contents;
}

Notations notations_for(const TokenType& type) {
  if (type.kind == TokenKind::number) return number_notations();
  if (type.kind == TokenKind::string) return string_notations(type);
  if (type.kind == TokenKind::space) return {{U" ", U"  "}, {U"\n"}, {U"\t"}, {U"\r"}};
  const Text stem = type.text().substr(0, type.text().size() - type.suffix.size());
  Notations names;
  for (const TextView tail : {U"", U"q", U"Q", U"1", U"_", U"_q", U"-q"}) {
    names.push_back({concat(stem, tail, type.suffix)});
  }
  names.push_back({concat(type.prefix, U"q", type.suffix)});
  return names;
}

}  // namespace

Spelling::Spelling(const TokenType& type, bool free_layout, Questioner& questioner,
                   std::uint64_t seed)
    : type_(type),
      free_layout_(free_layout),
      questioner_(questioner),
      study_([this](std::span<const Sentence> sentences) { return judge(sentences); },
             alphabet_.character_classes(), seed) {
  study_.flat = true;
}

// Whether the text has the token's outline, so that the slot cannot read it as something else.
bool Spelling::well_formed(const Text& text) const {
  const std::size_t margins = type_.prefix.size() + type_.suffix.size();
  if (text.empty() || text.size() < margins || !text.starts_with(type_.prefix) ||
      !text.ends_with(type_.suffix)) {
    return false;
  }
  if (type_.kind == TokenKind::space) return std::ranges::all_of(text, is_blank);
  if (type_.kind == TokenKind::number) {
    const std::size_t first = text.find_first_not_of(U"+-.");
    if (first == Text::npos || !is_digit(text[first])) return false;
  }
  if (type_.kind != TokenKind::string) {
    const bool numeric = type_.kind == TokenKind::word && !numeric_names_ && is_digit(text[0]);
    // Without free layout nothing shows where a word ends, and running text takes any sign.
    const auto foreign = [&](char32_t code) {
      return is_blank(code) || (!free_layout_ && !is_word(code) && !among(code, word_connectors));
    };
    return text.size() > margins && !numeric && std::ranges::none_of(text, foreign);
  }
  const TextView inside = TextView(text).substr(type_.prefix.size(), text.size() - margins);
  for (std::size_t at = 0; at < inside.size(); ++at) {
    if (inside[at] == '\\' ||
        (type_.suffix.size() == 1 && inside.substr(at).starts_with(type_.suffix + type_.suffix))) {
      ++at;
    } else if (inside.substr(at).starts_with(type_.suffix)) {
      return false;
    }
  }
  return true;
}

// An accepted text with punctuation in it is one token only if no space can part it.
bool Spelling::holds_together(const Text& text) {
  if (!free_layout_ || type_.kind == TokenKind::string) return true;
  constexpr std::size_t max_splits = 4;
  std::size_t splits = 0;
  for (std::size_t at = type_.prefix.size() + 1;
       at + type_.suffix.size() < text.size() && splits < max_splits; ++at) {
    if (!is_punctuation(text[at - 1]) && !is_punctuation(text[at])) continue;
    // Where two values may stand side by side, "1 .5" is valid too.
    const bool decimal_point =
        (text[at] == '.' && is_digit(text[at - 1])) || (text[at - 1] == '.' && is_digit(text[at]));
    if (type_.kind == TokenKind::number && decimal_point && std::ranges::count(text, '.') == 1)
      continue;
    ++splits;
    if (questioner_.accepts(type_.slot.around(spliced(text, at, at, U" ")))) return false;
  }
  return true;
}

std::vector<bool> Spelling::judge(std::span<const Sentence> sentences) {
  std::vector<bool> answers(sentences.size());
  questioner_.concurrently(sentences.size(), [&](std::size_t at) {
    const Text text = alphabet_.write(sentences[at]);
    // Keywords are taken out of names at the end; until then they would only distort the automaton.
    const bool reserved =
        std::ranges::count(type_.reserved, type_.any_case ? lowered(text) : text) > 0 &&
        std::ranges::all_of(text, is_letter) && text.size() > 1 && type_.text().size() > 1;
    // The slot's own seed may refuse a name only because it uses that name elsewhere.
    const bool member = type_.kind == TokenKind::word && std::ranges::count(type_.seen, text) > 0;
    const bool valid = well_formed(text) &&
                       (reserved || member ||
                        (questioner_.accepts(type_.slot.around(text)) && holds_together(text)));
    answers[at] = valid;
  });
  return answers;
}

Sentence Spelling::characters(const Text& text) {
  Sentence tokens = alphabet_.characters(text);
  if (alphabet_.size() != study_.classes.size()) study_.classes = alphabet_.character_classes();
  return tokens;
}

void Spelling::add(const Text& spelling, bool known_valid) {
  const Sentence tokens = characters(spelling);
  const bool derived = derives(study_.network, study_.network.start(), tokens);
  if (!(derived && known_valid) && !study_.valid(tokens)) return;
  // It is kept even if derived, so that no repair can lose it.
  add_example(study_, {.phrase = tokens, .seed = true});
  if (!derived) merge_states(study_);
}

// Two faults are too rare for sampling to find: a sign that may stand once, such as a decimal
// point, on a loop of digits; and a zero that may not lead where the other digits do.
void Spelling::test_usual_exceptions() {
  const Network& network = study_.network;
  std::vector<Sentence> samples;
  for (const EdgeId id :
       type_.kind == TokenKind::string ? std::vector<EdgeId>{} : network.live_edges()) {
    const Edge& edge = network.edge(id);
    const Sentence& access = network.state(edge.from).access;
    for (const Token token : edge.from == edge.to ? edge.label.tokens : Sentence{}) {
      if (!is_ascii(token) || is_letter(token) || is_digit(token)) continue;
      samples.push_back(join(access, token, token, network.shortest(edge.to)));
      samples.push_back(join(access, token, edge.label.tokens[0], token, edge.label.tokens[0],
                             network.shortest(edge.to)));
    }
    if (edge.from == edge.to || !edge.reads('0')) continue;
    for (const EdgeId next : network.state(edge.to).out)
      samples.push_back(join(access, u'0', network.shortest_through(next)));
  }
  study_.valid(samples);
  for (const Sentence& sample : samples) refute(alphabet_.write(sample));
}

void Spelling::learn(const std::function<void()>& on_settled) {
  numeric_names_ = type_.kind == TokenKind::word &&
                   questioner_.accepts(type_.slot.around(U"1" + type_.text())) &&
                   !questioner_.accepts(type_.slot.around(U"1 " + type_.text()));
  const Notations notations = notations_for(type_);
  questioner_.concurrently(notations.size(), [&](std::size_t at) {
    std::vector<Sentence> group;
    for (const Text& text : notations[at]) group.push_back(characters(text));
    constexpr std::size_t small_group = 10;
    if (study_.valid(group.front()) && group.size() <= small_group) study_.valid(group);
  });
  Sentence everything(alphabet_.size(), 0);
  std::iota(everything.begin(), everything.end(), Token{0});
  Widening widening(everything, {});
  const auto add_notations = [&](const std::vector<Text>& group) {
    if (!study_.valid(characters(group.front()))) return;
    for (const Text& text : group) add(text, false);
  };
  const auto consolidate = [&] {
    widening.run(study_);
    merge_all_states(study_);
    prune(study_);
    settle(study_);
    settled_ = study_.network;
    on_settled();
  };
  add_notations(notations.front());
  consolidate();
  for (const std::vector<Text>& group : notations) add_notations(group);
  std::vector<Text> seen = type_.seen;
  std::ranges::stable_sort(seen, {}, &Text::size);
  for (const Text& text : seen) add(text, true);
  consolidate();
  Analogies analogies;
  Promotion promotion;
  constexpr int max_rounds = 4;
  constexpr std::size_t guesses = 60;
  constexpr double min_chance = 0.1;
  for (int round = 0; round < max_rounds; ++round) {
    const std::size_t promoted = promotion.run(study_);
    if (promoted + analogies.run(study_, guesses, min_chance).confirmed == 0) break;
    consolidate();
  }
  test_usual_exceptions();
  polish(study_, 3 * study_.network.live_edges().size());
  settled_ = study_.network;
}

bool Spelling::refute(const Text& spelling) {
  const Sentence tokens = characters(spelling);
  if (study_.valid(tokens)) return false;
  learning::refute(study_, study_.network.start(), tokens);
  settle(study_);
  settled_ = study_.network;
  return true;
}

Text Spelling::sample(Random& random) {
  constexpr int longest = 5;
  Sentence tokens =
      walk_from(study_.network, study_.network.start(), 1 << random.below(longest), random);
  return tokens.empty() ? type_.text() : alphabet_.write(tokens);
}

}  // namespace gramlearn::learning
