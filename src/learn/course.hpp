#pragma once

#include <map>
#include <span>

#include "learn/lexicon/tokenizer.hpp"
#include "learn/output/model.hpp"
#include "learn/spelling.hpp"
#include "learn/structure/study.hpp"

namespace gramlearn::learning {

// All that one run has found out: the tokens, their spellings, and the syntax over them.
struct Course {
  Course(std::span<const Text> seeds, Layout layout, Questioner& asker, std::uint64_t seed);

  [[nodiscard]] Model model();

  Questioner& questioner;
  Tokenizer tokenizer;
  Study syntax;
  std::map<Token, Spelling> spellings;
  Contacts contacts;
};

}  // namespace gramlearn::learning
