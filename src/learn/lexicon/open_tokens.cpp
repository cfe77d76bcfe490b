#include "learn/lexicon/open_tokens.hpp"

#include <array>
#include <set>
#include <tuple>

namespace gramlearn::learning {
namespace {

constexpr std::size_t max_founding_places = 5;
constexpr std::size_t max_places = 14;
constexpr std::size_t max_voting_slots = 5;
constexpr std::size_t max_strictness_probes = 8;
constexpr std::size_t max_tested_spellings = 300;
constexpr std::size_t max_tokens_per_shape = 3;

struct Shape {
  TokenKind kind;
  Text prefix;
  Text suffix;
  auto operator<=>(const Shape&) const = default;
};

struct Occurrence {
  const ScannedSeed* seed;
  std::size_t index;

  [[nodiscard]] const Lexeme& lexeme() const { return seed->lexemes[index]; }
  [[nodiscard]] Slot slot() const {
    return {Text(seed->text.substr(0, lexeme().begin)), Text(seed->text.substr(lexeme().end))};
  }
  [[nodiscard]] Text neighbours() const {
    const auto shape = [&](std::size_t at) {
      if (at >= seed->lexemes.size()) return Text{};
      const Lexeme& other = seed->lexemes[at];
      return other.kind == TokenKind::literal ? Text(other.in(seed->text))
                                              : Text(1, static_cast<char32_t>(other.kind));
    };
    return concat(shape(index - 1), U" ", shape(index + 1));
  }
};

struct SeenSpelling {
  Text text;
  std::vector<Occurrence> occurrences;
};

// Spellings that no keyword is likely to have; each family is a guess at the rule for names.
std::vector<std::vector<Text>> fresh_families(const Shape& shape) {
  if (shape.kind == TokenKind::number) return {{U"1"}};
  if (shape.kind == TokenKind::space) return {{U" "}, {U"\n"}};
  std::vector<std::vector<Text>> families;
  const TextView letters = U"qxzjkvwybdghmnprst";
  for (const TextView stem : {U"q", U"Q", U""}) {
    for (const bool upper : {false, true}) {
      if (stem == U"q" && upper) continue;
      std::vector<Text>& family = families.emplace_back();
      for (const TextView extra : {U"", U"x", U"z"}) {
        for (std::size_t at = 0; at < letters.size() && (!stem.empty() || extra.empty()); ++at) {
          Text tail = concat(extra, letters[at]);
          if (upper) std::ranges::transform(tail, tail.begin(), other_case);
          family.push_back(concat(shape.prefix, stem, tail, shape.suffix));
        }
      }
    }
  }
  return families;
}

// Spellings with the same pattern stand or fall together, unless they could be keywords.
Text pattern_of(const Shape& shape, const Text& text) {
  if (shape.kind == TokenKind::word) return text;
  if (shape.kind == TokenKind::string) return among('\\', text) ? U"\\" : U"";
  Text pattern;
  for (const char32_t code : text) {
    const char32_t kind = is_digit(code) && (code != '0' || !pattern.empty()) ? '1' : code;
    if (pattern.empty() || pattern.back() != kind) pattern += kind;
  }
  return pattern;
}

Text without_word(Text text, const Text& word) {
  for (std::size_t at = text.find(word); at != Text::npos; at = text.find(word, at + word.size())) {
    const std::size_t end = at + word.size();
    if ((at == 0 || !is_word(text[at - 1])) && (end == text.size() || !is_word(text[end])))
      text.insert(end, U"q");
  }
  return text;
}

// Founds the open tokens of one shape, one after another, from the spellings still unclaimed.
class Founder {
 public:
  Founder(Shape shape, std::vector<SeenSpelling> spellings, Questioner& questioner)
      : shape_(std::move(shape)), unclaimed_(std::move(spellings)), questioner_(questioner) {
    std::ranges::stable_sort(unclaimed_, std::greater{},
                             [](const SeenSpelling& at) { return at.occurrences.size(); });
  }

  std::vector<TokenType> run() {
    while (!unclaimed_.empty() && tokens_.size() < max_tokens_per_shape) {
      std::vector<Slot> places = varied_places();
      if (tokens_.empty() && shape_.kind == TokenKind::word && fresh_spellings(places).empty())
        places = paired_places();
      TokenType type{.kind = shape_.kind,
                     .spellings = fresh_spellings(places),
                     .prefix = shape_.prefix,
                     .suffix = shape_.suffix};
      if (type.spellings.empty()) break;
      const std::vector<Slot> slots = strict_slots(places, type.text());
      if (slots.empty()) break;
      type.slot = slots.front();
      claim_members(type, slots);
      if (type.seen.empty()) break;
      tokens_.push_back(std::move(type));
    }
    return std::move(tokens_);
  }

 private:
  // Rare spellings come first, as they are the least likely to be keywords.
  [[nodiscard]] std::vector<Slot> varied_places() const {
    std::vector<Slot> places;
    std::set<Text> taken;
    for (auto spelling = unclaimed_.rbegin(); spelling != unclaimed_.rend(); ++spelling) {
      for (const Occurrence& occurrence : spelling->occurrences) {
        if (places.size() < max_places && taken.insert(occurrence.neighbours()).second) {
          places.push_back(occurrence.slot());
          if (unclaimed_.size() > max_places) break;
        }
      }
    }
    return places;
  }

  // Every name may be one of a pair that must agree.
  [[nodiscard]] std::vector<Slot> paired_places() const {
    std::vector<Slot> places;
    for (const SeenSpelling& spelling : unclaimed_) {
      const std::vector<Occurrence>& found = spelling.occurrences;
      if (found.size() != 2 || found[0].seed != found[1].seed ||
          places.size() == max_founding_places)
        continue;
      const std::size_t gap = found[1].lexeme().begin - found[0].lexeme().end;
      places.push_back(
          {found[0].slot().before, found[1].slot().after, found[0].slot().after.substr(0, gap)});
    }
    return places;
  }

  std::vector<Text> fresh_spellings(const std::vector<Slot>& places) {
    if (shape_.kind == TokenKind::number && !tokens_.empty()) return shortest_unclaimed();
    for (const std::vector<Text>& family : fresh_families(shape_)) {
      const auto known = [&](const TokenType& type) {
        return questioner_.accepts(type.slot.around(family.front()));
      };
      if (std::ranges::any_of(tokens_, known)) continue;
      for (std::size_t at = 0; at < std::min(places.size(), max_founding_places); ++at) {
        if (questioner_.accepts(places[at].around(family.front())) &&
            questioner_.accepts(places[at].around(family.back()))) {
          return family;
        }
      }
    }
    return shape_.kind == TokenKind::number ? shortest_unclaimed() : std::vector<Text>{};
  }

  [[nodiscard]] std::vector<Text> shortest_unclaimed() const {
    if (unclaimed_.size() < 2) return {};
    return {std::ranges::min(unclaimed_, {}, [](const SeenSpelling& at) {
              return at.text.size();
            }).text};
  }

  // The places that take the fresh spelling, those that refuse the most else first.
  std::vector<Slot> strict_slots(const std::vector<Slot>& places, const Text& fresh) {
    const bool words = shape_.kind == TokenKind::word;
    std::vector<Text> probes;
    std::set<Text> patterns;
    for (const SeenSpelling& spelling : unclaimed_) {
      if (probes.size() < max_strictness_probes &&
          patterns.insert(pattern_of(shape_, spelling.text)).second) {
        probes.push_back(spelling.text);
      }
    }
    // A place that takes a number is an expression, where constants pass for names.
    struct Ranked {
      bool fits = false;
      bool expression = false;
      std::ptrdiff_t passed = 0;
      const Slot* slot = nullptr;
    };
    std::vector<Ranked> ranked(places.size());
    questioner_.concurrently(places.size(), [&](std::size_t at) {
      const bool fits = questioner_.accepts(places[at].around(fresh));
      ranked[at] = {fits, fits && words && questioner_.accepts(places[at].around(U"1")), 0,
                    &places[at]};
    });
    const bool any_strict =
        std::ranges::any_of(ranked, [](const Ranked& at) { return at.fits && !at.expression; });
    std::erase_if(ranked,
                  [&](const Ranked& at) { return !at.fits || (any_strict && at.expression); });
    if (words) ranked.resize(std::min(ranked.size(), max_voting_slots));
    questioner_.concurrently(ranked.size(), [&](std::size_t at) {
      std::vector<Text> texts;
      for (const Text& probe : probes) texts.push_back(ranked[at].slot->around(probe));
      const std::vector<bool> answers = questioner_.accepts(texts);
      ranked[at].passed = std::count(answers.begin(), answers.end(), true);
    });
    // A place that refuses every string of the seeds wants special contents, not a narrower token.
    std::ranges::stable_sort(ranked, {}, [&](const Ranked& at) {
      return std::pair(shape_.kind == TokenKind::string ? -at.passed : at.passed,
                       at.slot->before.size() + at.slot->after.size());
    });
    std::vector<Slot> slots;
    for (const Ranked& at : ranked) slots.push_back(*at.slot);
    return slots;
  }

  // The word may be refused only because the seed uses it elsewhere.
  bool fits(const Text& text, const Slot& slot) {
    if (questioner_.accepts(slot.around(text))) return true;
    const Slot renamed{without_word(slot.before, text), without_word(slot.after, text),
                       slot.between};
    return shape_.kind == TokenKind::word && questioner_.accepts(renamed.around(text));
  }

  // A word that only a few places refuse is a name with an exception, not a keyword.
  bool is_member(const Text& text, const std::vector<Slot>& slots) {
    if (fits(text, slots.front())) return true;
    if (shape_.kind != TokenKind::word) return false;
    std::size_t refusals = 1;
    for (std::size_t at = 1; at < slots.size() && 2 * refusals < slots.size(); ++at) {
      if (!fits(text, slots[at])) ++refusals;
    }
    return 2 * refusals < slots.size();
  }

  void claim_members(TokenType& type, const std::vector<Slot>& slots) {
    std::vector<const Text*> tested;
    std::map<Text, bool> verdicts;
    for (const SeenSpelling& spelling : unclaimed_) {
      if (verdicts.try_emplace(pattern_of(shape_, spelling.text), true).second &&
          tested.size() < max_tested_spellings) {
        tested.push_back(&spelling.text);
      }
    }
    questioner_.concurrently(tested.size(), [&](std::size_t at) {
      verdicts[pattern_of(shape_, *tested[at])] = is_member(*tested[at], slots);
    });
    std::erase_if(unclaimed_, [&](const SeenSpelling& spelling) {
      const bool member = verdicts[pattern_of(shape_, spelling.text)];
      (member ? type.seen : type.reserved).push_back(spelling.text);
      return member;
    });
    if (shape_.kind != TokenKind::word) type.reserved.clear();
  }

  Shape shape_;
  std::vector<SeenSpelling> unclaimed_;  // the most frequent first
  Questioner& questioner_;
  std::vector<TokenType> tokens_;
};

}  // namespace

std::map<Text, Token> find_open_tokens(std::span<const ScannedSeed> seeds, Lexicon& lexicon,
                                       Questioner& questioner) {
  std::map<Shape, std::map<Text, std::vector<Occurrence>>> by_shape;
  for (const ScannedSeed& seed : seeds) {
    for (std::size_t at = 0; at < seed.lexemes.size(); ++at) {
      const Lexeme& lexeme = seed.lexemes[at];
      if (lexeme.kind < TokenKind::word) continue;
      const Text text(lexeme.in(seed.text));
      by_shape[{lexeme.kind, text.substr(0, lexeme.prefix),
                text.substr(text.size() - lexeme.suffix)}][text]
          .push_back({&seed, at});
    }
  }
  std::vector<Founder> founders;
  for (auto& [shape, found] : by_shape) {
    std::vector<SeenSpelling> spellings;
    for (auto& [text, occurrences] : found) spellings.push_back({text, std::move(occurrences)});
    founders.emplace_back(shape, std::move(spellings), questioner);
  }
  std::vector<std::vector<TokenType>> founded(founders.size());
  questioner.concurrently(founders.size(),
                          [&](std::size_t at) { founded[at] = founders[at].run(); });
  std::map<Text, Token> members;
  for (std::vector<TokenType>& types : founded) {
    for (TokenType& type : types) {
      const Token token = lexicon.add(std::move(type));
      for (const Text& text : lexicon[token].seen) members[text] = token;
    }
  }
  return members;
}

}  // namespace gramlearn::learning
