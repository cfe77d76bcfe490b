#pragma once

#include <string>
#include <string_view>

#include "gramlearn/errors.hpp"

namespace gramlearn {

// The text of a file without the mark that Windows editors put first. UTF-16 is refused.
inline std::string_view without_byte_order_mark(std::string_view text, std::string_view source) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw InputError(std::string(source) + ": the file is in UTF-16; save it as UTF-8");
  }
  return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

}  // namespace gramlearn
