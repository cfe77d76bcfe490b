#include "learn/lexicon/tokenizer.hpp"

#include <absl/container/flat_hash_set.h>

#include "gramlearn/text.hpp"
#include "learn/asking/group_test.hpp"

namespace gramlearn::learning {
namespace {

constexpr std::size_t max_agreement_tests = 12;
constexpr std::size_t max_rigidity_tests = 60;
// Seeds in flight together cannot learn from each other what need not be asked.
constexpr std::size_t seeds_at_once = 8;

Sentence flattened(const std::vector<Sentence>& parts) {
  Sentence whole;
  for (const Sentence& part : parts) whole += part;
  return whole;
}

// The word without a sigil or a bracket that is joined to it.
TextView stem_of(const ScannedSeed& seed, const Lexeme& lexeme) {
  return lexeme.in(seed.text).substr(lexeme.prefix,
                                     lexeme.end - lexeme.begin - lexeme.prefix - lexeme.suffix);
}

// The seed with the first `count` occurrences of the word replaced.
Text renamed(const ScannedSeed& seed, TextView word, TextView name, std::size_t count) {
  Text text;
  std::size_t copied = 0;
  for (const Lexeme& lexeme : seed.lexemes) {
    if (lexeme.kind != TokenKind::word || stem_of(seed, lexeme) != word || count == 0) continue;
    --count;
    text += concat(seed.text.substr(copied, lexeme.begin + lexeme.prefix - copied), name);
    copied = lexeme.end - lexeme.suffix;
  }
  return concat(text, seed.text.substr(copied));
}

char32_t next_letter(char32_t letter) { return among(letter, U"zZ") ? letter - 1 : letter + 1; }

// Cuts words at their connectors and digits, so that only runs of letters remain whole.
std::vector<Lexeme> letter_runs(const ScannedSeed& seed) {
  std::vector<Lexeme> runs;
  for (const Lexeme& lexeme : seed.lexemes) {
    if (lexeme.kind == TokenKind::string) runs.push_back(lexeme);
    for (std::size_t at = lexeme.begin; at < lexeme.end && lexeme.kind != TokenKind::string;
         at = runs.back().end) {
      std::size_t end = at;
      while (end < lexeme.end && is_letter(seed.text[end])) ++end;
      // A bracket behind a backslash is no bracket, so the two make one token.
      const bool escaped =
          bracket_kind(seed.text[at]) != 0 && !runs.empty() && runs.back().in(seed.text) == U"\\";
      const std::size_t begin = escaped ? at - 1 : at;
      if (escaped) runs.pop_back();
      runs.push_back({TokenKind::literal, begin, std::max(end, at + 1)});
    }
  }
  return runs;
}

}  // namespace

Tokenizer::Tokenizer(std::span<const Text> seeds, Layout layout, Questioner& questioner)
    : lexicon(layout.free ? Lexicon{} : Lexicon::of_characters()),
      questioner_(questioner),
      seeds_(seeds.size()) {
  lexicon.layout = std::move(layout);
  Scanner scanner(lexicon.layout, questioner);
  std::vector<std::vector<bool>> joints(seeds.size());
  questioner.concurrently(
      seeds.size(),
      [&](std::size_t at) {
        seeds_[at] = {seeds[at], scanner.pieces(seeds[at])};
        joints[at] = scanner.find_joints(seeds[at], seeds_[at].lexemes);
      },
      seeds_at_once);
  for (std::size_t at = 0; at < seeds.size(); ++at) {
    seeds_[at].lexemes = scanner.glued(seeds[at], seeds_[at].lexemes, joints[at]);
  }
  if (!lexicon.layout.free && !names_must_agree()) {
    for (ScannedSeed& seed : seeds_) seed.lexemes = letter_runs(seed);
    find_rigid_words();
  }
  members_ = find_open_tokens(seeds_, lexicon, questioner);
  if (lexicon.layout.free) find_case_folding();
}

bool Tokenizer::names_must_agree() {
  std::vector<std::pair<const ScannedSeed*, TextView>> repeated;
  for (const ScannedSeed& seed : seeds_) {
    std::map<TextView, int> counts;
    const std::size_t before = repeated.size();
    for (const Lexeme& lexeme : seed.lexemes) {
      if (lexeme.kind == TokenKind::word && ++counts[lexeme.in(seed.text)] == 2 &&
          repeated.size() < before + 2) {
        repeated.emplace_back(&seed, lexeme.in(seed.text));
      }
    }
  }
  repeated.resize(std::min(repeated.size(), max_agreement_tests));
  std::size_t agreeing = 0;
  questioner_.concurrently(repeated.size(), [&](std::size_t at) {
    const auto [seed, word] = repeated[at];
    if (questioner_.accepts(renamed(*seed, word, U"qx", seed->lexemes.size())) &&
        !questioner_.accepts(renamed(*seed, word, U"qx", 1))) {
      ++agreeing;
    }
  });
  return agreeing > 0;
}

// A run of letters is a keyword if neither its first nor its last letter may change.
void Tokenizer::find_rigid_words() {
  std::map<TextView, std::pair<std::size_t, std::pair<const ScannedSeed*, const Lexeme*>>> found;
  for (const ScannedSeed& seed : seeds_) {
    for (const Lexeme& lexeme : seed.lexemes) {
      if (lexeme.kind != TokenKind::literal || lexeme.end - lexeme.begin < 2 ||
          !is_letter(seed.text[lexeme.begin]))
        continue;
      ++found.try_emplace(lexeme.in(seed.text), 0, std::pair(&seed, &lexeme)).first->second.first;
    }
  }
  std::vector<std::pair<std::size_t, std::pair<const ScannedSeed*, const Lexeme*>>> words;
  for (const auto& entry : found) words.push_back(entry.second);
  std::ranges::stable_sort(words, std::greater{}, [](const auto& word) { return word.first; });
  words.resize(std::min(words.size(), max_rigidity_tests));
  questioner_.concurrently(words.size(), [&](std::size_t at) {
    const ScannedSeed& seed = *words[at].second.first;
    const Lexeme& word = *words[at].second.second;
    const auto varies = [&](std::size_t index) {
      return questioner_.accepts(
          spliced(seed.text, index, index + 1, Text(1, next_letter(seed.text[index]))));
    };
    if (!varies(word.end - 1) && !varies(word.begin)) rigid_words_.emplace(word.in(seed.text));
  });
}

// Keywords ignore case if names refuse them in the other case too, and a seed survives the change.
void Tokenizer::find_case_folding() {
  for (const ScannedSeed& seed : seeds_) {
    Text flipped(seed.text);
    std::size_t keywords = 0;
    for (const Lexeme& lexeme : seed.lexemes) {
      if (lexeme.kind != TokenKind::word || open_token(seed, lexeme)) continue;
      ++keywords;
      flipped[lexeme.begin + lexeme.prefix] = other_case(flipped[lexeme.begin + lexeme.prefix]);
    }
    if (keywords < 3) continue;
    any_case_ = questioner_.accepts(flipped);
    for (Token token = 0; token < lexicon.size() && any_case_; ++token) {
      const TokenType& type = lexicon[token];
      if (type.reserved.empty()) continue;
      Text word = type.reserved.front();
      std::ranges::transform(word, word.begin(), other_case);
      any_case_ = !questioner_.accepts(type.slot.around(word));
      lexicon[token].any_case = any_case_;
    }
    return;
  }
}

Sentence Tokenizer::fixed_tokens(const ScannedSeed& seed, const Lexeme& lexeme) {
  const Text text(lexeme.kind == TokenKind::line_end ? U"\n" : lexeme.in(seed.text));
  if (!lexicon.layout.free && lexeme.kind != TokenKind::word && !rigid_words_.contains(text) &&
      !(text.size() == 2 && text[0] == '\\')) {
    return lexicon.characters(text);
  }
  const bool folded = any_case_ && lexeme.kind == TokenKind::word;
  const Token token = lexicon.literal(folded ? lowered(text) : text);
  lexicon[token].any_case = folded;
  return {token};
}

std::optional<Token> Tokenizer::open_token(const ScannedSeed& seed, const Lexeme& lexeme) const {
  const auto found =
      lexeme.kind < TokenKind::word ? members_.end() : members_.find(Text(lexeme.in(seed.text)));
  return found == members_.end() ? std::nullopt : std::optional(found->second);
}

Token Tokenizer::agreeing_token(Token name) {
  if (!agreeing_.contains(name)) {
    // Its one spelling is that of no other name.
    std::vector<Text>& spellings = lexicon[name].spellings;
    TokenType type{.kind = TokenKind::word, .spellings = {spellings.back()}, .spelled_like = name};
    if (spellings.size() > 1) spellings.pop_back();
    agreeing_[name] = lexicon.add(std::move(type));
  }
  return agreeing_[name];
}

// "<" and ">" are brackets, with tokens of their own, where the second cannot be another "<".
void Tokenizer::mark_angle_brackets(const ScannedSeed& seed, std::vector<Sentence>& parts) {
  std::vector<std::vector<std::size_t>> open(1);  // for each enclosing bracket
  for (std::size_t at = 0; at < parts.size(); ++at) {
    const Lexeme& lexeme = seed.lexemes[at];
    const TextView text = lexeme.kind == TokenKind::literal ? lexeme.in(seed.text) : U" ";
    if (bracket_kind(text.back()) > 0) open.emplace_back();
    if (bracket_kind(text.front()) < 0 && open.size() > 1) open.pop_back();
    if (text == U";" || lexeme.kind == TokenKind::line_end) open.back().clear();
    if (text == U"<") open.back().push_back(at);
    if (text != U">" || open.back().empty()) continue;
    const std::size_t opener = open.back().back();
    open.back().pop_back();
    const Sentence around = join(opener > 0 ? parts[opener - 1] : u"", parts[at - 1],
                                 at + 1 < parts.size() ? parts[at + 1] : u"");
    if (!angles_enclose_.contains(around)) {
      angles_enclose_[around] =
          !questioner_.accepts(spliced(seed.text, lexeme.begin, lexeme.end, U" < "));
    }
    if (!angles_enclose_[around]) continue;
    if (!angle_brackets_) {
      const Token first = lexicon.add({.spellings = {U"<"}, .bracket = angle_kind});
      angle_brackets_ = {first, lexicon.add({.spellings = {U">"}, .bracket = -angle_kind})};
    }
    parts[opener] = {angle_brackets_->first};
    parts[at] = {angle_brackets_->second};
  }
}

Sentence Tokenizer::record(const ScannedSeed& seed, std::vector<Sentence> parts) {
  if (lexicon.layout.free) mark_angle_brackets(seed, parts);
  for (std::size_t at = 1; at < parts.size() && lexicon.layout.free; ++at) {
    if (seed.lexemes[at - 1].end == seed.lexemes[at].begin) {
      touching.emplace(parts[at - 1].back(), parts[at].front());
    } else {
      spaced_after.insert(parts[at - 1].back());
    }
  }
  return flattened(parts);
}

Sentence Tokenizer::presumed(std::size_t seed) {
  std::vector<Sentence> parts;
  for (const Lexeme& lexeme : seeds_[seed].lexemes) {
    const std::optional<Token> open = open_token(seeds_[seed], lexeme);
    parts.push_back(open ? Sentence{*open} : fixed_tokens(seeds_[seed], lexeme));
  }
  return record(seeds_[seed], parts);
}

// A word that cannot change in one place may yet change in all its places at once.
void Tokenizer::link_names(const ScannedSeed& seed, const std::vector<std::size_t>& fixed,
                           std::vector<Sentence>& parts) {
  std::map<TextView, std::vector<std::size_t>> by_stem;
  for (const std::size_t at : fixed) {
    if (seed.lexemes[at].kind == TokenKind::word)
      by_stem[stem_of(seed, seed.lexemes[at])].push_back(at);
  }
  std::erase_if(by_stem, [](const auto& entry) { return entry.second.size() < 2; });
  for (const auto& [stem, places] : by_stem) {
    std::vector<Sentence> linked = parts;
    for (const std::size_t at : places)
      linked[at] = {agreeing_token(*open_token(seed, seed.lexemes[at]))};
    const Sentence sentence = flattened(linked);
    std::vector<Sentence> unlinked = parts;
    for (const std::size_t at : places) unlinked[at] = {*open_token(seed, seed.lexemes[at])};
    if (!questioner_.accepts(lexicon.write(sentence))) continue;
    if (questioner_.accepts(lexicon.write(flattened(unlinked)))) {
      parts = std::move(unlinked);
      continue;
    }
    parts = std::move(linked);
    if (!constraints.empty()) continue;
    const Text together = renamed(seed, stem, U"qx", seed.lexemes.size());
    const Text alone = renamed(seed, stem, U"qx", 1);
    if (questioner_.accepts(together) && !questioner_.accepts(alone)) {
      constraints.push_back(
          {"some names must agree: they can be renamed together, but not one alone",
           encode(together), encode(alone)});
    }
  }
}

std::optional<std::vector<Sentence>> Tokenizer::settle_names(const ScannedSeed& seed) {
  std::vector<Sentence> parts;
  std::vector<std::size_t> open;
  for (const Lexeme& lexeme : seed.lexemes) {
    const std::optional<Token> token = open_token(seed, lexeme);
    if (token) open.push_back(parts.size());
    parts.push_back(token ? Sentence{*token} : fixed_tokens(seed, lexeme));
  }
  // Until it is known which stay, they are written as they are without becoming tokens.
  std::vector<Text> varied;
  const std::vector<Text> spellings = lexicon.spell(flattened(parts));
  for (std::size_t at = 0, next = 0; at < parts.size(); next += parts[at++].size()) {
    varied.push_back(parts[at].size() == 1 ? spellings[next] : lexicon.write(parts[at]));
  }
  const auto valid = [&](const std::vector<bool>& flags) {
    std::vector<Text> words = varied;
    for (std::size_t at = 0; at < open.size(); ++at) {
      if (!flags[at]) words[open[at]] = seed.lexemes[open[at]].in(seed.text);
    }
    return questioner_.accepts(lexicon.write(words));
  };
  if (valid(std::vector(open.size(), true))) return parts;
  if (!valid(std::vector(open.size(), false))) return std::nullopt;
  const std::vector<bool> varies = harmless_changes(open.size(), valid);
  std::vector<std::size_t> fixed;
  for (std::size_t at = 0; at < open.size(); ++at) {
    if (varies[at]) continue;
    fixed.push_back(open[at]);
    parts[open[at]] = fixed_tokens(seed, seed.lexemes[open[at]]);
  }
  link_names(seed, fixed, parts);
  if (!questioner_.accepts(lexicon.write(flattened(parts)))) return std::nullopt;
  return parts;
}

const std::optional<Sentence>& Tokenizer::confirmed(std::size_t seed) {
  if (!confirmed_.contains(seed)) {
    const std::optional<std::vector<Sentence>> parts = settle_names(seeds_[seed]);
    confirmed_[seed] = parts ? std::optional(record(seeds_[seed], *parts)) : std::nullopt;
  }
  return confirmed_[seed];
}

std::vector<Sentence> Tokenizer::informative_sentences() {
  absl::flat_hash_set<Sentence> trigrams;
  std::vector<std::size_t> novel;
  for (std::size_t seed = 0; seed < size(); ++seed) {
    const Sentence sentence = presumed(seed);
    const std::size_t before = trigrams.size();
    const Sentence coarse = lexicon.character_classes().canonical(sentence);
    for (std::size_t at = 0; at <= coarse.size(); ++at) trigrams.insert(coarse.substr(at, 3));
    if (trigrams.size() > before) novel.push_back(seed);
  }
  questioner_.concurrently(novel.size(), [&](std::size_t at) { confirmed(novel[at]); });
  std::vector<Sentence> sentences;
  for (const std::size_t seed : novel) {
    if (confirmed(seed)) sentences.push_back(*confirmed(seed));
  }
  return sentences;
}

double Tokenizer::success() const {
  const auto found =
      std::ranges::count_if(confirmed_, [](const auto& entry) { return entry.second.has_value(); });
  return static_cast<double>(found) /
         static_cast<double>(std::max<std::size_t>(confirmed_.size(), 1));
}

}  // namespace gramlearn::learning
