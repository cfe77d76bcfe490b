#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "compare/sampler.hpp"
#include "gramlearn/generate.hpp"
#include "gramlearn/parse.hpp"
#include "gramlearn/teacher.hpp"
#include "gramlearn/text.hpp"

namespace gramlearn::support {

// An unhelpful teacher over ASCII: its counterexamples have `length` letters or one more, whenever
// sampling finds such a one. Otherwise it is the ordinary grammar teacher.
class LongCounterexamples : public Teacher {
 public:
  LongCounterexamples(const Grammar& target, std::size_t length)
      : inner_(grammar_teacher(target)), target_(target), length_(length) {}

  Vocabulary vocabulary() override { return inner_->vocabulary(); }
  bool member(const Question& question) override { return inner_->member(question); }

  Judgement equivalent(const Grammar& hypothesis, Equivalence scope) override {
    Parser guess(hypothesis);
    Generator positives(target_.bnf(), ++queries_);
    Generator negatives(guess.bnf(), queries_);
    for (std::size_t draw = 0; draw < draws; ++draw) {
      const bool positive = draw % 2 == 0;
      std::string text;
      Derivation derivation;
      Generator& generator = positive ? positives : negatives;
      if (generator.append(start_symbol, length_ + 1, text, &derivation)) {
        grow_sentence(text, derivation, length_ + 1, generator, random_);
      }
      if (text.size() >= length_ && !(positive ? guess : target_).accepts(text)) {
        return {Question{0, decode(text)}, {}};
      }
    }
    return inner_->equivalent(hypothesis, scope);
  }

 private:
  static constexpr std::size_t draws = 200;

  std::unique_ptr<Teacher> inner_;
  Parser target_;
  std::size_t length_;
  std::uint64_t queries_ = 0;
  Random random_{0};
};

}  // namespace gramlearn::support
