#pragma once

#include <optional>

#include "gramlearn/grammar.hpp"

namespace gramlearn {

// Takes a grammar whose terminals 00 to FF are bytes, and gives one over code points and raw bytes
// that accepts the same files. None if that would be too large.
std::optional<Grammar> decode_octets(const Grammar& grammar);

}  // namespace gramlearn
