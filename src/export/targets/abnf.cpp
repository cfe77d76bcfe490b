// RFC 5234, with the case-sensitive strings of RFC 7405. Terminal values are code points.

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <vector>

#include "export/notation.hpp"
#include "export/passes.hpp"
#include "export/targets.hpp"
#include "gramlearn/text.hpp"

namespace gramlearn::exporting {
namespace {

std::vector<std::string> abnf_text(std::u32string_view text) {
  const auto is_quotable = [](char32_t code) { return is_printable_ascii(code) && code != '"'; };
  return spell_runs(text, is_quotable, [](std::u32string_view run, bool quotable) {
    if (!quotable) {
      return fmt::format("%x{:02X}",
                         fmt::join(std::vector<std::uint32_t>(run.begin(), run.end()), "."));
    }
    return fmt::format("{}\"{}\"", std::ranges::any_of(run, is_ascii_letter) ? "%s" : "",
                       encode(run));
  });
}

std::vector<std::string> abnf_class(const CharSet& chars) {
  std::vector<std::string> ranges;
  for (const auto [low, high] : chars.ranges()) {
    ranges.push_back(fmt::format("%x{:02X}", std::uint32_t{low}));
    if (high > low) {
      ranges.back() += fmt::format("-{:02X}", std::uint32_t{high});
    }
  }
  return ranges;
}

}  // namespace

std::string write_abnf(Grammar grammar) {
  split_large_rules(grammar);
  mangle_names(grammar, {.separator = '-',
                         .reserved = "alpha bit char cr crlf ctl digit dquote hexdig htab lf lwsp "
                                     "octet sp vchar wsp"});
  const Notation notation{.define = " = ",
                          .bar = " / ",
                          .wrapped_bar = "\r\n    / ",
                          .end = "\r\n",
                          .empty_string = R"("")",
                          .optional = {"[", "]"},
                          .star = {"*", ""},
                          .plus = {"1*", ""},
                          .text_as_sequence = abnf_text,
                          .class_as_choice = abnf_class};
  return raw_bytes_comment(grammar, "; ", "\r\n") + write_rules(grammar, notation);
}

}  // namespace gramlearn::exporting
