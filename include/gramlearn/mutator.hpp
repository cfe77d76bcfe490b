#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "gramlearn/grammar.hpp"

namespace gramlearn {

// Changes sentences of a grammar into other sentences, by editing their derivations. It parses each
// input once, and remembers its phrases for use in others. The same seed and calls give the same
// results. One mutator serves one thread at a time, and each result lasts until its next call.
class Mutator {
 public:
  // Throws InputError if the grammar has no sentence.
  explicit Mutator(const Grammar& grammar, std::uint64_t seed = 0);
  Mutator(Mutator&&) noexcept;
  Mutator& operator=(Mutator&&) noexcept;
  Mutator(const Mutator&) = delete;
  Mutator& operator=(const Mutator&) = delete;
  ~Mutator();

  // Learns the phrases of `input`, and says whether it is a sentence. One that is too costly to
  // parse (see limits.hpp) counts as outside the language.
  bool add(std::string_view input);

  // A sentence of at most `max_bytes` that is close to `input`, or none if no sentence is so short.
  // In place of an input outside the language, one that was seen earlier is changed.
  std::optional<std::string_view> mutate(std::string_view input, std::size_t max_bytes);

  // Trimming offers ever shorter sentences, and goes on from each one that the caller keeps.
  // Returns a bound on the number of offers: 0 for an input outside the language.
  std::size_t begin_trim(std::string_view input);
  // The next offer, or none at the end.
  std::optional<std::string_view> next_trim();
  // Keeps the latest offer.
  void keep_trim();

 private:
  class Engine;
  std::unique_ptr<Engine> engine_;
};

}  // namespace gramlearn
