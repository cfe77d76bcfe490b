#include "gramlearn/passes.hpp"

namespace gramlearn {

std::vector<bool> nullable(const Bnf& bnf) {
  std::vector<bool> result;
  for (const std::uint64_t length : shortest_derivations(bnf).cost) {
    result.push_back(length == 0);
  }
  return result;
}

}  // namespace gramlearn
