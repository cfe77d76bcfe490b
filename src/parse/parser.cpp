#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "gramlearn/errors.hpp"
#include "gramlearn/formats.hpp"
#include "gramlearn/limits.hpp"
#include "gramlearn/parse.hpp"
#include "gramlearn/text.hpp"
#include "parse/chart.hpp"

namespace gramlearn {
namespace {

using earley::Chart;
using earley::DottedRules;

char32_t take_code(std::string_view bytes, std::size_t& offset) {
  const auto byte = static_cast<unsigned char>(bytes[offset]);
  if (byte >= 0x80) {
    return decode_next(bytes, offset);
  }
  ++offset;
  return byte;
}

char32_t take_code(std::u32string_view text, std::size_t& offset) { return text[offset++]; }

}  // namespace

class Parser::Engine {
 public:
  Engine(Bnf bnf, std::function<bool()> interrupted)
      : bnf_(std::move(bnf)),
        interrupted_(std::move(interrupted)),
        rules_(bnf_),
        chart_(bnf_, rules_) {}

  [[nodiscard]] const Bnf& bnf() const { return bnf_; }

  template <typename Text>
  bool accepts(Text text, Symbol start) {
    return read(text, {.start = start}) == text.size() && chart_.end().accepted;
  }

  template <typename Text>
  ParseResult parse(Text text, const ParseOptions& options) {
    const std::size_t stop = read(text, options);
    Chart::Ending ending = chart_.end();
    if (stop < text.size() || !ending.accepted) {
      return {.error_offset = stop,
              .expected = united(std::move(ending.expected)),
              .expected_end = ending.accepted.has_value()};
    }
    ParseResult result{.accepted = true};
    if (options.derivation) {
      result.derivation = chart_.traces().replay(*ending.accepted, options.start, bnf_, rules_,
                                                 [text](std::size_t offset) {
                                                   take_code(text, offset);
                                                   return offset;
                                                 });
    }
    return result;
  }

 private:
  // Returns the offset of the first character that does not fit, or the size of the text.
  template <typename Text>
  std::size_t read(Text text, const ParseOptions& options) {
    if (options.start < 0 || std::cmp_greater_equal(options.start, bnf_.nonterminals.size())) {
      throw InputError(fmt::format("the grammar has no nonterminal {}; start from one below {}",
                                   options.start, bnf_.nonterminals.size()));
    }
    if (text.size() > limits::input_bytes) {
      throw InputError(fmt::format("the input is larger than the limit of {} MiB; split it",
                                   limits::input_bytes / limits::mebibyte));
    }
    constexpr std::size_t check_every = 64;
    chart_.begin(options.start, text.size(), options.derivation,
                 options.interrupted ? options.interrupted : interrupted_);
    for (std::size_t offset = 0, count = 1; offset < text.size(); ++count) {
      if (const std::size_t here = offset; !chart_.advance(take_code(text, offset))) {
        return here;
      }
      if (count % check_every == 0) {
        check_memory();
      }
    }
    return text.size();
  }

  void check_memory() const {
    if (chart_.bytes() > limits::parser_bytes) {
      throw InputError(fmt::format(
          "parsing needs more than the limit of {} MiB; split the input, or make the grammar less "
          "ambiguous",
          limits::parser_bytes / limits::mebibyte));
    }
  }

  [[nodiscard]] CharSet united(std::vector<Symbol> terminals) const {
    std::ranges::sort(terminals);
    terminals.erase(std::ranges::unique(terminals).begin(), terminals.end());
    std::vector<CharSet::Range> ranges;
    for (const Symbol terminal : terminals) {
      const auto& more = bnf_.terminals[terminal_index(terminal)].ranges();
      ranges.insert(ranges.end(), more.begin(), more.end());
    }
    return CharSet(std::move(ranges));
  }

  Bnf bnf_;
  std::function<bool()> interrupted_;
  DottedRules rules_;
  Chart chart_;
};

Parser::Parser(Bnf bnf, std::function<bool()> interrupted)
    : engine_(std::make_unique<Engine>(std::move(bnf), std::move(interrupted))) {}
Parser::Parser(Parser&&) noexcept = default;
Parser& Parser::operator=(Parser&&) noexcept = default;
Parser::~Parser() = default;

const Bnf& Parser::bnf() const { return engine_->bnf(); }

ParseResult Parser::parse(std::string_view bytes, const ParseOptions& options) {
  return engine_->parse(bytes, options);
}

ParseResult Parser::parse(std::u32string_view text, const ParseOptions& options) {
  return engine_->parse(text, options);
}

bool Parser::accepts(std::string_view bytes, Symbol start) {
  return engine_->accepts(bytes, start);
}

bool Parser::accepts(std::u32string_view text, Symbol start) {
  return engine_->accepts(text, start);
}

std::string describe_rejection(const ParseResult& result, std::string_view bytes,
                               std::string_view source) {
  std::string found = "end of input";
  if (std::size_t end = result.error_offset; end < bytes.size()) {
    decode_next(bytes, end);
    found = quote(bytes.substr(result.error_offset, end - result.error_offset));
  }
  std::string expected = result.expected_end ? "the end of input" : "";
  if (!result.expected.empty()) {
    expected = (result.expected.size() == 1 ? quote(encode(std::u32string{result.expected.at(0)}))
                                            : write_chars(result.expected)) +
               (expected.empty() ? "" : " or ") + expected;
  }
  return located(source, bytes, result.error_offset,
                 expected.empty() ? "the grammar has no sentences"
                                  : fmt::format("unexpected {}; expected {}", found, expected));
}

}  // namespace gramlearn
