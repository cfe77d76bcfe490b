#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gramlearn/bnf.hpp"
#include "gramlearn/budget.hpp"
#include "gramlearn/derivation.hpp"
#include "gramlearn/grammar.hpp"

namespace gramlearn {

// Draws random strings from any nonterminal. It always ends, and equal seeds give equal strings.
// One generator serves one thread at a time.
class Generator {
 public:
  explicit Generator(const Bnf& bnf, std::uint64_t seed = 0);
  Generator(Generator&&) noexcept;
  Generator& operator=(Generator&&) noexcept;
  Generator(const Generator&) = delete;
  Generator& operator=(const Generator&) = delete;
  ~Generator();

  // The size in bytes of the shortest string of `symbol`; none if it has no string at all.
  [[nodiscard]] std::optional<std::size_t> min_bytes(Symbol symbol) const;

  // Appends a string of `symbol`, of at most `max_bytes`, to `out`; with max_bytes equal to
  // min_bytes(symbol), a shortest one. Returns false, and appends nothing, if no string fits.
  // The nodes, whose offsets refer to `out`, are appended to `derivation` if it is given. It may
  // lack a nonterminal that wrote nothing, if that takes over a hundred nodes.
  bool append(Symbol symbol, std::size_t max_bytes, std::string& out,
              Derivation* derivation = nullptr);

  // As append for the start symbol, with a derivation that uses `production`.
  bool append_through(ProductionId production, std::size_t max_bytes, std::string& out,
                      Derivation* derivation = nullptr);

 private:
  class Engine;
  std::unique_ptr<Engine> engine_;
};

struct GenerateOptions {
  std::size_t count = 10;
  std::uint64_t seed = 0;
  std::size_t max_bytes = 1000;  // of each input
  // Go on past `count` until every alternative that fits has been used.
  bool cover = false;
  // Near misses: sentences with one small edit, after which the grammar rejects them.
  bool invalid = false;
  // Polled; true ends the work with Stopped. The time limit of a watch_budget just ends the corpus.
  std::function<bool()> interrupted;
};

struct GenerateStats {
  // Less than the count only when no further distinct input was found, or the time ended.
  std::size_t inputs = 0;
  // Productions that some sentence can use, and those that the inputs (before any edit) do use.
  std::size_t alternatives = 0;
  std::size_t covered = 0;
  bool out_of_time = false;
};

// Emits a corpus of distinct inputs. The first ones are steered through alternatives not yet used.
// Throws InputError if the grammar has no sentence within the size bound.
GenerateStats generate(const Grammar& grammar, const GenerateOptions& options,
                       const std::function<void(std::string_view)>& emit);
std::vector<std::string> generate(const Grammar& grammar, const GenerateOptions& options = {});

}  // namespace gramlearn
