#pragma once

#include <string>
#include <string_view>

#include "gramlearn/errors.hpp"
#include "gramlearn/limits.hpp"

namespace gramlearn {

// The text of a file without the mark that Windows editors put first. UTF-16 is refused.
inline std::string_view without_byte_order_mark(std::string_view text, std::string_view source) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw InputError(std::string(source) + ": the file is in UTF-16; save it as UTF-8");
  }
  return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

// The same for a grammar, which is also refused beyond the size limit.
inline std::string_view grammar_text(std::string_view text, std::string_view source) {
  if (text.size() > limits::grammar_bytes) {
    throw InputError(std::string(source) + ": larger than the limit of " +
                     std::to_string(limits::grammar_bytes / limits::mebibyte) +
                     " MiB; use a smaller grammar");
  }
  return without_byte_order_mark(text, source);
}

}  // namespace gramlearn
