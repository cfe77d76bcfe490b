#include "learn/lexicon/lexicon.hpp"

#include <array>

#include "gramlearn/errors.hpp"
#include "gramlearn/text.hpp"

namespace gramlearn::learning {
namespace {

constexpr std::size_t max_exact_characters = 24;
constexpr std::size_t max_tokens = 60'000;

struct Block {
  char32_t low;
  char32_t high;
  TextView samples;
};

constexpr std::array<char32_t, 2> raw_samples{raw_byte_base + 0xFF, raw_byte_base + 0x80};
constexpr std::array<Block, 8> blocks{{
    {0xC0, 0xFF, U"\u00E9\u00D7"},
    {0x80, 0xBF, U"\x85\u00A0"},
    {0x100, 0x7FF, U"\u03B1\u0300"},
    {0x800, 0xD7FF, U"\u4E2D\u2028\uD7FF"},
    {0xE000, 0xFFFD, U"\uE000\uFEFF"},
    {0xFFFE, 0xFFFF, U"\uFFFF"},
    {0x10000, max_code_point, U"\U0001F600\U0010FFFF"},
    {raw_byte_base + 0x80, raw_byte_base + 0xFF, {raw_samples.data(), raw_samples.size()}},
}};

// The character that leads the class of this one.
char32_t class_of(char32_t code) {
  if (is_lower(code)) return 'a';
  if (is_upper(code)) return 'A';
  if (is_digit(code)) return '1';
  if (is_raw_byte(code)) return raw_samples[0];
  if (!is_ascii(code)) return blocks[0].samples[0];
  return (code > 0 && code < ' ' && !among(code, U"\t\n\r")) ? 1 : code;
}

}  // namespace

Lexicon Lexicon::of_characters() {
  Lexicon lexicon;
  const auto add_character = [&](char32_t code) {
    lexicon.fixed_[{code}] = lexicon.add({.kind = TokenKind::character, .spellings = {{code}}});
  };
  for (char32_t code = 0; is_ascii(code); ++code) add_character(code);
  for (const Block& block : blocks) std::ranges::for_each(block.samples, add_character);
  return lexicon;
}

Token Lexicon::add(TokenType type) {
  if (types_.size() == max_tokens) {
    throw InputError("the seeds hold more than 60,000 distinct fixed words; give fewer seeds");
  }
  types_.push_back(std::move(type));
  return static_cast<Token>(types_.size() - 1);
}

Token Lexicon::literal(const Text& text) {
  if (const auto found = fixed_.find(text); found != fixed_.end()) return found->second;
  const bool line_end = text == U"\n" && layout.lines_matter();
  return fixed_[text] = add(
             {.kind = line_end ? TokenKind::line_end : TokenKind::literal, .spellings = {text}});
}

Token Lexicon::character(char32_t code) {
  if (const auto found = fixed_.find({code}); found != fixed_.end()) return found->second;
  if (exact_characters_ < max_exact_characters) {
    ++exact_characters_;
    return fixed_[{code}] = add({.kind = TokenKind::character, .spellings = {{code}}});
  }
  const auto* block = std::ranges::find_if(
      blocks, [&](const Block& at) { return at.low <= code && code <= at.high; });
  return fixed_.at({block->samples[0]});
}

Sentence Lexicon::characters(TextView text) {
  Sentence tokens;
  for (const char32_t code : text) tokens += character(code);
  return tokens;
}

CharSet Lexicon::char_set(Span tokens) const {
  std::vector<CharSet::Range> ranges;
  for (const Token token : tokens) {
    if (types_[token].kind != TokenKind::character) continue;
    ranges.push_back({types_[token].text()[0], types_[token].text()[0]});
  }
  CharSet set(std::move(ranges));
  for (const Block& block : blocks) {
    if (std::ranges::all_of(block.samples, [&](char32_t code) { return set.contains(code); })) {
      set |= CharSet(block.low, block.high);
    }
  }
  return set;
}

TokenClasses Lexicon::character_classes() const {
  TokenClasses classes(size());
  for (Token token = 0; token < size(); ++token) {
    if (types_[token].kind != TokenKind::character) continue;
    classes.join_class(token, fixed_.at({class_of(types_[token].text()[0])}));
  }
  return classes;
}

std::vector<Text> Lexicon::spell(Span sentence) const {
  std::vector<Text> spellings;
  spellings.reserve(sentence.size());
  std::size_t turn = 0;
  for (const Token token : sentence) {
    const std::vector<Text>& choices = types_[token].spellings;
    spellings.push_back(choices[choices.size() > 1 ? turn++ % choices.size() : 0]);
  }
  return spellings;
}

Text Lexicon::write(const std::vector<Text>& spellings) const {
  // Some parsers treat the very first character specially, and the grammar will allow a blank
  // there.
  Text text = layout.at_start ? U" " : U"";
  for (const Text& spelling : spellings) {
    if (layout.free && !text.empty() && !is_blank(text.back()) && spelling != U"\n") text += ' ';
    text += spelling;
  }
  return text;
}

Judge judge_of(const Lexicon& lexicon, Questioner& questioner) {
  return [&](std::span<const Sentence> sentences) {
    std::vector<Text> texts;
    for (const Sentence& sentence : sentences) texts.push_back(lexicon.write(sentence));
    return questioner.accepts(texts);
  };
}

}  // namespace gramlearn::learning
