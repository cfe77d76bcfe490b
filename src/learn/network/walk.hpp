#pragma once

#include <absl/container/flat_hash_set.h>

#include <cstdint>
#include <vector>

#include "learn/network/network.hpp"
#include "learn/network/random.hpp"

namespace gramlearn::learning {

// What sentences have exercised: each token of each edge, and each way on from the first fork
// after each edge.
class Coverage {
 public:
  using Mark = std::uint64_t;
  static Mark pair(EdgeId first, EdgeId second) { return Mark{first} << 32U | second; }
  static Mark token(EdgeId edge, Token token) { return pair(edge, none - 1 - token); }

  // Edges below this one count as exercised, alone and with each other.
  void trust_below(EdgeId edge) { trusted_ = edge; }
  [[nodiscard]] bool trusts(EdgeId edge) const { return edge < trusted_; }
  [[nodiscard]] bool covers(Mark mark) const {
    const auto second = static_cast<EdgeId>(mark);
    const bool no_edge = second >= none - 1 - std::numeric_limits<Token>::max();
    return (trusts(mark >> 32U) && (trusts(second) || no_edge)) || marks_.contains(mark);
  }
  bool add(Mark mark) { return marks_.insert(mark).second; }
  void forget(const std::vector<Mark>& marks) {
    for (const Mark mark : marks) marks_.erase(mark);
  }
  [[nodiscard]] bool lacks(const Network& network, EdgeId edge, Token at) const;
  // Whether each of the edge's tokens, and each edge that can follow it, has been exercised.
  [[nodiscard]] bool exhausted(const Network& network, EdgeId edge) const;

 private:
  absl::flat_hash_set<Mark> marks_;
  EdgeId trusted_ = 0;
};

struct Walk {
  Sentence text;
  std::vector<Coverage::Mark> fresh;  // the marks that this walk added
};

// A random sentence from the edge's source that starts with the edge, which must be usable. It
// makes up to `choices` choices, prefers what `coverage` lacks, and then takes the shortest way.
Walk walk_through(const Network& network, EdgeId first, int choices, Random& random,
                  Coverage& coverage);

// The same from a state that completes.
Sentence walk_from(const Network& network, StateId from, int choices, Random& random);

}  // namespace gramlearn::learning
