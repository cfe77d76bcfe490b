#include "learn/course.hpp"

namespace gramlearn::learning {

Course::Course(std::span<const Text> seeds, Layout layout, Questioner& asker, std::uint64_t seed)
    : questioner(asker),
      tokenizer(seeds, std::move(layout), asker),
      syntax(
          [this](std::span<const Sentence> sentences) {
            std::vector<Text> texts;
            for (const Sentence& sentence : sentences)
              texts.push_back(tokenizer.lexicon.write(sentence));
            return questioner.accepts(texts);
          },
          TokenClasses(), seed) {}

Model Course::model() {
  contacts.seen = tokenizer.touching;
  Model snapshot{syntax.network, tokenizer.lexicon, {}, contacts};
  snapshot.syntax.collect_garbage();
  for (const auto& [token, spelling] : spellings) {
    snapshot.spellings.emplace(token, SpellingModel{spelling.network(), spelling.alphabet()});
  }
  return snapshot;
}

}  // namespace gramlearn::learning
