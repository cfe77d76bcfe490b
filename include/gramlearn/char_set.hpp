#pragma once

#include <compare>
#include <cstddef>
#include <vector>

namespace gramlearn {

// A set of code points, kept as sorted, disjoint, non-adjacent ranges.
class CharSet {
 public:
  struct Range {
    char32_t low;
    char32_t high;  // inclusive
    auto operator<=>(const Range&) const = default;
  };

  CharSet() = default;
  explicit CharSet(char32_t code) : CharSet(code, code) {}
  CharSet(char32_t low, char32_t high);
  // The union of ranges that may overlap and come in any order.
  explicit CharSet(std::vector<Range> ranges);

  // Every Unicode scalar value: no surrogates, and so no raw bytes.
  static CharSet unicode();
  // U+DC80 to U+DCFF, which stand for bytes that are not valid UTF-8.
  static CharSet raw_bytes();
  // Both of these: everything that an input can hold.
  static CharSet any();

  [[nodiscard]] const std::vector<Range>& ranges() const { return ranges_; }
  [[nodiscard]] bool empty() const { return ranges_.empty(); }
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] bool contains(char32_t code) const;
  // The member at `index` in code point order. Requires index < size().
  [[nodiscard]] char32_t at(std::size_t index) const;

  CharSet& operator|=(const CharSet& other);
  friend CharSet operator|(CharSet left, const CharSet& right) { return left |= right; }
  friend CharSet operator&(const CharSet& left, const CharSet& right);
  friend CharSet operator-(const CharSet& left, const CharSet& right);
  auto operator<=>(const CharSet&) const = default;

 private:
  std::vector<Range> ranges_;
};

}  // namespace gramlearn
