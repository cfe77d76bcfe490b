#include "learn/course.hpp"

#include "learn/network/chart.hpp"

namespace gramlearn::learning {

Course::Course(std::span<const Text> seeds, Layout layout, Questioner& asker, std::uint64_t seed)
    : questioner(asker),
      tokenizer(seeds, std::move(layout), asker),
      syntax(judge_of(tokenizer.lexicon, asker), TokenClasses(), seed) {}

Model Course::model() {
  contacts.seen = tokenizer.touching;
  contacts.seen_after_calls.clear();
  const Network& network = syntax.network;
  for (const Example& example : syntax.examples) {
    if (!example.seed || contacts.seen.empty()) continue;
    const Sentence& text = example.phrase;
    const Chart chart(network, network.start(), text);
    for (const Step& step : chart.accepted() ? chart.derivation() : Derivation{}) {
      if (step.inner != none && step.next != none &&
          contacts.seen.contains({text[step.split - 1], text[step.split]})) {
        contacts.seen_after_calls.emplace(network.edge(step.edge).label.callee, text[step.split]);
      }
    }
  }
  Model snapshot{syntax.network, tokenizer.lexicon, {}, contacts};
  snapshot.syntax.collect_garbage();
  for (const auto& [token, spelling] : spellings) {
    if (spelling.settled())
      snapshot.spellings.emplace(token, SpellingModel{*spelling.settled(), spelling.alphabet()});
  }
  return snapshot;
}

}  // namespace gramlearn::learning
