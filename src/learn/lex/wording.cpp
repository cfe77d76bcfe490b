#include "learn/lex/wording.hpp"

#include "learn/lex/characters.hpp"

namespace gramlearn::learning {

Wording::Wording(TextView message, TextView input) {
  constexpr std::size_t max_words = 8;
  const Text echoed = lowered(input);
  for (std::size_t at = 0; at < message.size() && words.size() < max_words;) {
    const char32_t mark = message[at];
    const std::size_t end =
        has(TextView(U"'\"`"), mark)
            ? message.find_first_of(Text{mark == '`' ? U'\'' : mark, mark, '\n'}, at + 2)
            : Text::npos;
    if (end != Text::npos && message[end] != '\n') {
      quoted.emplace_back(message.substr(at + 1, end - at - 1));
      at = end + 1;
      continue;
    }
    const TextView word(message.begin() + at,
                        std::find_if_not(message.begin() + at, message.end(), is_letter));
    if (word.size() > 1 && echoed.find(lowered(word)) == Text::npos) words.push_back(key_of(word));
    at += std::max<std::size_t>(word.size(), 1);
  }
}

std::uint64_t Wording::key() const {
  std::uint64_t key = 0;
  for (const std::uint64_t word : words) key = key_of(key, word);
  return key;
}

}  // namespace gramlearn::learning
