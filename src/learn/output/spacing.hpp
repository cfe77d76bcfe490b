#pragma once

#include <vector>

#include "learn/output/model.hpp"

namespace gramlearn::learning {

// Which tokens would run together if nothing stood between them. A seed's evidence comes first,
// then the oracle's, then the rule of the longest match.
class Spacing {
 public:
  explicit Spacing(const Model& model);

  [[nodiscard]] bool fuses(Token left, Token right) const {
    return fuses_[std::size_t{left} * tokens_ + right];
  }
  // Whether a comment directly after the token would change it.
  [[nodiscard]] bool fuses_with_comment(Token left) const { return before_comment_[left]; }

 private:
  Token tokens_;
  std::vector<bool> fuses_;
  std::vector<bool> before_comment_;
};

}  // namespace gramlearn::learning
