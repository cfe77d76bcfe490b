#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

namespace gramlearn::learning {

// Tokens are dense numbers, held in strings for the sake of substr, find and hashing.
using Token = char32_t;
using Sentence = std::u32string;
using Span = std::u32string_view;

inline constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();

template <class... Parts>
std::u32string join(const Parts&... parts) {
  std::u32string joined;
  ((joined += parts), ...);
  return joined;
}

inline std::u32string spliced(Span text, std::size_t begin, std::size_t end, Span replacement) {
  return join(text.substr(0, begin), replacement, text.substr(end));
}

template <class List, class Item>
bool has(const List& list, const Item& item) {
  return std::find(list.begin(), list.end(), item) != list.end();
}

template <class List, class Item>
bool add_once(List& list, const Item& item) {
  if (has(list, item)) return false;
  list.push_back(item);
  return true;
}

// Puts the item first, and keeps at most `limit`: what mattered last is likeliest to matter again.
template <class Item>
void promote(std::vector<Item>& list, Item item, std::size_t limit) {
  std::erase(list, item);
  list.insert(list.begin(), std::move(item));
  if (list.size() > limit) list.pop_back();
}

// A hash that is the same in every run, unlike Abseil's, so that it may choose what is asked.
template <class... Parts>
std::uint64_t key_of(const Parts&... parts) {
  std::uint64_t key = 0;
  const auto mix = [&](const auto& part) {
    if constexpr (std::is_convertible_v<decltype(part), Span>) {
      key += std::hash<Span>{}(part);
    } else if constexpr (std::is_convertible_v<decltype(part), std::string_view>) {
      key += std::hash<std::string_view>{}(part);
    } else {
      key += static_cast<std::uint64_t>(part);
    }
    key = (key + 0x9E3779B97F4A7C15U) * 0xBF58476D1CE4E5B9U;
    key ^= key >> 29U;
  };
  (mix(parts), ...);
  return key;
}

// A place in a valid input.
struct Context {
  std::u32string left;
  std::u32string right;

  [[nodiscard]] std::u32string around(Span filling) const { return join(left, filling, right); }
  bool operator==(const Context&) const = default;
};

}  // namespace gramlearn::learning
