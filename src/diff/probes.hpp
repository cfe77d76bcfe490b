#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "gramlearn/grammar.hpp"

namespace gramlearn {

// Up to `count` sentences and near misses of a grammar.
std::vector<std::string> sample_probes(Grammar grammar, std::size_t count, std::uint64_t seed,
                                       const std::function<bool()>& interrupted = {});

// Up to `count` edits of valid `sentences`, of the kinds on which parsers tend to part: odd bytes,
// stray punctuation, extreme numbers, repeats. Each goes once into each kind of place, in the
// shortest sentence that has such a place.
std::vector<std::string> edit_probes(std::vector<std::string> sentences, std::size_t count,
                                     std::uint64_t seed,
                                     const std::function<bool()>& interrupted = {});

}  // namespace gramlearn
