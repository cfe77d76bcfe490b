#include "formats/import/rule_reader.hpp"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <utility>
#include <vector>

#include "formats/byte_order_mark.hpp"
#include "gramlearn/errors.hpp"
#include "gramlearn/limits.hpp"
#include "gramlearn/text.hpp"

namespace gramlearn {

RuleReader::RuleReader(std::string_view whole_text, std::string_view source, Syntax syntax)
    : text_(grammar_text(whole_text, source)),
      table_(text_, source),
      source_(source),
      syntax_(syntax) {}

void RuleReader::fail(std::size_t at, std::string_view message) const {
  throw InputError(located(source_, text_, at, message));
}

void RuleReader::fail_unexpected(std::string_view remedy) const {
  if (offset_ == text_.size()) {
    fail(offset_, fmt::format("unexpected end of the file; {}", remedy));
  }
  std::size_t end = offset_;
  decode_next(text_, end);
  fail(offset_,
       fmt::format("unexpected {}; {}", quote(text_.substr(offset_, end - offset_)), remedy));
}

bool RuleReader::take(char wanted) {
  const bool found = peek() == wanted;
  offset_ += found ? 1 : 0;
  return found;
}

bool RuleReader::skip_layout() {
  while (absl::ascii_isspace(peek()) || peek() == syntax_.comment) {
    offset_ = peek() == syntax_.comment
                  ? std::min(text_.find_first_of("\r\n", offset_), text_.size())
                  : offset_ + 1;
  }
  return offset_ < text_.size();
}

std::string_view RuleReader::read_name() {
  const std::size_t begin = offset_;
  while (absl::ascii_isalnum(peek()) || peek() == '-' || peek() == '_') {
    ++offset_;
  }
  return text_.substr(begin, offset_ - begin);
}

std::optional<std::uint32_t> RuleReader::read_number(int base, std::size_t max_digits) {
  const std::string_view digits = text_.substr(offset_, max_digits);
  std::uint32_t value = 0;
  const auto [stop, error] = std::from_chars(digits.begin(), digits.end(), value, base);
  if (error == std::errc::result_out_of_range) {
    fail(offset_, "this number is too large; use a smaller one");
  }
  offset_ += static_cast<std::size_t>(stop - digits.begin());
  return error == std::errc{} ? std::optional(value) : std::nullopt;
}

char32_t RuleReader::read_character() {
  const char32_t code = decode_next(text_, offset_);
  if (is_raw_byte(code)) {
    fail(offset_ - 1, "this byte is not valid UTF-8; save the file as UTF-8");
  }
  return code;
}

bool RuleReader::at_head() {
  const std::size_t begin = offset_;
  const bool found =
      !read_name().empty() && skip_layout() && text_.substr(offset_).starts_with(syntax_.define);
  offset_ = begin;
  return found;
}

std::string_view RuleReader::read_head() {
  if (!at_head()) {
    fail(offset_, fmt::format("expected a rule; start with a name and {}", syntax_.define));
  }
  head_ = read_name();
  skip_layout();
  offset_ += syntax_.define.size();
  return head_;
}

Expr RuleReader::read_choice() {
  std::vector<Expr> alternatives;
  do {
    const std::size_t begin = offset_;
    std::vector<Expr> items;
    while (skip_layout() && peek() != syntax_.bar && peek() != ')' && peek() != ']' && !at_head()) {
      items.push_back(read_item());
    }
    if (items.empty() && !syntax_.allows_empty_alternatives) {
      fail(begin, R"(an alternative is missing here; write "" for the empty string)");
    }
    alternatives.push_back(sequence(std::move(items)));
  } while (take(syntax_.bar));
  return choice(std::move(alternatives));
}

Expr RuleReader::read_body() {
  Expr body = read_choice();
  if (peek() == ')' || peek() == ']') {
    fail_unexpected("it closes nothing, so remove it or add its opening bracket");
  }
  return body;
}

Expr RuleReader::read_group(char closer) {
  const std::size_t begin = offset_++;
  if (++depth_ > limits::grammar_nesting) {
    fail(begin, fmt::format("nested deeper than the limit of {}; move a part into its own rule",
                            limits::grammar_nesting));
  }
  Expr inside = read_choice();
  if (!take(closer)) {
    fail(begin, fmt::format("this {} is not closed; add its {}", text_[begin], closer));
  }
  // The native format counts repetition marks as nesting too, and must be able to hold the result.
  constexpr std::size_t levels_per_rule = 12;
  return depth_-- % levels_per_rule == 0 ? as_rule(std::move(inside), begin) : std::move(inside);
}

// The dot keeps the name apart from those in the file.
Expr RuleReader::as_rule(Expr body, std::size_t at) {
  constexpr std::size_t max_stem = 60;
  const std::string name = fmt::format("{}.{}", head_.substr(0, max_stem), ++helpers_);
  table_.define(name, at, std::move(body));
  return reference(table_.mention(name, at));
}

Expr RuleReader::repeated(Expr item, std::uint32_t min, std::optional<std::uint32_t> max,
                          std::size_t at) {
  if (max && *max < min) {
    fail(at, "the lower bound of this repetition exceeds the upper; swap them");
  }
  if (const std::uint32_t copies = max.value_or(min); copies > 1) {
    copies_ += copies;
    if (copies_ > limits::repetition_copies) {
      fail(at, fmt::format("the counts of repetitions add up to more than the limit of {}; lower "
                           "them, or leave the upper bounds out",
                           limits::repetition_copies));
    }
    constexpr std::size_t max_copied_size = 8;
    if (!item.parts.empty() || item.text.size() + item.chars.ranges().size() > max_copied_size) {
      item = as_rule(std::move(item), at);
    }
  }
  if (!max) {
    std::vector<Expr> items(min == 0 ? 0 : min - 1, item);
    items.push_back(min == 0 ? zero_or_more(std::move(item)) : one_or_more(std::move(item)));
    return sequence(std::move(items));
  }
  // (x (x x?)?)? has one derivation for each length, which x? x? x? has not.
  constexpr std::uint32_t options_per_rule = 4;
  Expr tail;
  for (std::uint32_t options = 0; options < *max - min; ++options) {
    if (options > 0 && options % options_per_rule == 0) {
      tail = as_rule(std::move(tail), at);
    }
    std::vector<Expr> more{item};
    more.push_back(std::move(tail));
    tail = zero_or_one(sequence(std::move(more)));
  }
  std::vector<Expr> items(min, item);
  items.push_back(std::move(tail));
  return sequence(std::move(items));
}

}  // namespace gramlearn
