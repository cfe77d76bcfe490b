#include "gramlearn/char_set.hpp"

#include <algorithm>
#include <iterator>
#include <stdexcept>

#include "gramlearn/text.hpp"

namespace gramlearn {

CharSet::CharSet(char32_t low, char32_t high) {
  if (low <= high) {
    ranges_.push_back({low, high});
  }
}

CharSet::CharSet(std::vector<Range> ranges) {
  std::ranges::sort(ranges);
  for (const Range& range : ranges) {
    if (range.low > range.high) {
      continue;
    }
    if (!ranges_.empty() && range.low <= ranges_.back().high + 1) {
      ranges_.back().high = std::max(ranges_.back().high, range.high);
    } else {
      ranges_.push_back(range);
    }
  }
}

CharSet CharSet::unicode() { return CharSet(0, 0xD7FF) | CharSet(0xE000, max_code_point); }

CharSet CharSet::raw_bytes() { return {raw_byte_base + 0x80, raw_byte_base + 0xFF}; }

CharSet CharSet::any() { return unicode() | raw_bytes(); }

std::size_t CharSet::size() const {
  std::size_t size = 0;
  for (const Range& range : ranges_) {
    size += range.high - range.low + 1;
  }
  return size;
}

bool CharSet::contains(char32_t code) const {
  const auto range = std::ranges::lower_bound(ranges_, code, {}, &Range::high);
  return range != ranges_.end() && range->low <= code;
}

char32_t CharSet::at(std::size_t index) const {
  for (const Range& range : ranges_) {
    if (index <= range.high - range.low) {
      return range.low + static_cast<char32_t>(index);
    }
    index -= range.high - range.low + 1;
  }
  throw std::out_of_range("CharSet::at");
}

CharSet& CharSet::operator|=(const CharSet& other) {
  std::vector<Range> both;
  both.reserve(ranges_.size() + other.ranges_.size());
  std::ranges::merge(ranges_, other.ranges_, std::back_inserter(both));
  return *this = CharSet(std::move(both));
}

CharSet operator&(const CharSet& left, const CharSet& right) { return left - (left - right); }

CharSet operator-(const CharSet& left, const CharSet& right) {
  CharSet result;
  auto cut = right.ranges_.begin();
  for (CharSet::Range rest : left.ranges_) {
    for (; cut != right.ranges_.end() && cut->low <= rest.high; ++cut) {
      if (cut->low > rest.low) {
        result.ranges_.push_back({rest.low, static_cast<char32_t>(cut->low - 1)});
      }
      rest.low = std::max<char32_t>(rest.low, cut->high + 1);
      if (cut->high > rest.high) {
        break;  // This cut may reach into the next range too.
      }
    }
    if (rest.low <= rest.high) {
      result.ranges_.push_back(rest);
    }
  }
  return result;
}

}  // namespace gramlearn
