#pragma once

#include <absl/container/flat_hash_map.h>

#include <optional>

#include "learn/ask/locator.hpp"
#include "learn/core/study.hpp"
#include "learn/lex/lexicon.hpp"
#include "learn/lex/refusals.hpp"

namespace gramlearn::learning {

// Puts questions about tokens to an oracle that reads text.
class Interpreter final : public Informant {
 public:
  Interpreter(Questioner& questioner, const Lexicon& lexicon)
      : questioner_(questioner), lexicon_(lexicon) {}

  std::vector<bool> valid(std::span<const Sentence> sentences) override {
    return judge(sentences, false);
  }
  std::vector<bool> well_formed(std::span<const Sentence> sentences) override {
    return judge(sentences, true);
  }
  [[nodiscard]] bool has_checks() const override { return refusals_ && refusals_->has_checks(); }
  [[nodiscard]] bool is_normal(Span sentence) const override {
    return lexicon_.is_normal(sentence);
  }
  [[nodiscard]] bool locates() const override { return locator_.has_value(); }
  std::vector<Reception> receive(std::span<const Sentence> prefixes) override;
  std::uint64_t objection(const Sentence& sentence) override;
  bool is_read(Span sentence, std::size_t at) override;
  bool is_lawless(Span sentence, std::size_t at) override;
  [[nodiscard]] std::uint64_t cost() const override { return questioner_.queries(); }

  // Starts to tell checks from syntax. Requires free layout.
  void watch_refusals(std::span<const Sentence> seeds);

  // The words that the parser reads after the prefix. Requires locates().
  std::vector<Text> words_after(Span prefix, std::span<const Text> words);

  // Learns to read the oracle's messages, from prefixes that the hypothesis reads and does not.
  // Returns what it found, or nothing.
  std::optional<std::string> calibrate(Study& study);

 private:
  std::vector<bool> judge(std::span<const Sentence> sentences, bool forgiving);
  std::vector<Answer> ask(std::span<const Text> texts);
  [[nodiscard]] bool is_checked(const Text& text) const {
    return refusals_ && refusals_->is_checked(text);
  }
  void add_sequel(Span sentence);
  bool is_heading(Span accepted);
  bool has_open_end(Span sentence);
  void calibrate(Study& study, bool signs_only);
  [[nodiscard]] Prefix prefix_of(Span tokens) const;
  Reception read(const Locator::Reply& reply, const Prefix& prefix, Token last);

  Questioner& questioner_;
  const Lexicon& lexicon_;
  Sentence first_seed_;
  std::optional<Locator> locator_;
  std::optional<Refusals> refusals_;
  absl::flat_hash_map<std::uint64_t, std::size_t> words_;  // how many replies to prefixes had each
  absl::flat_hash_map<std::uint64_t, std::uint64_t> objections_;
  absl::flat_hash_map<Token, bool> headings_;
  absl::flat_hash_map<std::uint64_t, Reception> received_;  // the oracle gives a message only once
};

}  // namespace gramlearn::learning
