#include "report/html_text.hpp"

#include <fmt/format.h>

#include <kainjow/mustache.hpp>

#include "gramlearn/text.hpp"
#include "grammar/spelling.hpp"

namespace gramlearn::report {
namespace {

std::string spelled(char32_t code) {
  if (code == '\\') return "\\";
  std::string out;
  append_spelled(out, code, U"");
  return out;
}

}  // namespace

std::string escape_html(const std::string& text) { return kainjow::mustache::html_escape(text); }

std::string visible(std::string_view bytes) {
  std::string text;
  for (const char32_t code : decode(bytes)) text += spelled(code);
  return text;
}

std::string input_html(std::string_view bytes) {
  constexpr std::size_t most_shown = 1000;
  if (bytes.empty()) return "<i>empty</i>";
  const std::size_t first_mark = bytes.find_first_not_of(' ');
  const std::size_t last_mark = bytes.find_last_not_of(' ');
  std::string html;
  std::size_t offset = 0;
  while (offset < bytes.size() && offset < most_shown) {
    if (bytes[offset] == ' ' && (offset < first_mark || offset > last_mark)) {
      html += "<i>·</i>";
      ++offset;
      continue;
    }
    const std::string text = spelled(decode_next(bytes, offset));
    const bool escaped = text.size() > 1 && text[0] == '\\';
    html += escaped ? fmt::format("<i>{}</i>", text) : escape_html(text);
  }
  if (offset < bytes.size()) {
    html += fmt::format("<i>… and {}</i>", count_of(bytes.size() - offset, "more byte"));
  }
  return html;
}

std::string with_commas(std::uint64_t number) { return fmt::to_string(fmt::group_digits(number)); }

std::string count_of(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

}  // namespace gramlearn::report
