// The simplest learner: the grammar is the union of the seeds that the oracle accepts.

#include "gramlearn/learn.hpp"

#include "gramlearn/caching_oracle.hpp"
#include "gramlearn/text.hpp"

namespace gramlearn {

Learned learn(std::span<const std::string> seeds, Oracle& oracle, const LearnOptions& options) {
  if (seeds.empty()) {
    throw InputError("there are no seeds; give a few inputs that the oracle accepts");
  }
  CachingOracle cache(oracle, options.budget);
  Learned learned;
  try {
    cache.ask(seeds);
  } catch (const Stopped& stopped) {
    learned.stats.stop = stopped.reason();
  }
  std::vector<Expr> sentences;
  for (std::size_t i = 0; i < seeds.size(); ++i) {
    if (cache.known(seeds[i]).value_or(Verdict::accept) == Verdict::accept) {
      sentences.push_back(seeds[i].empty() ? sequence({}) : literal(decode(seeds[i])));
    } else {
      learned.stats.rejected_seeds.push_back(i);
    }
  }
  if (sentences.empty()) {
    throw OracleError("the oracle rejects every seed; check the command and its @@");
  }
  learned.grammar.rules.push_back({"start", choice(std::move(sentences))});
  learned.stats.queries = cache.queries();
  learned.stats.seconds = cache.seconds();
  learned.stats.timeouts = cache.timeouts();
  learned.stats.crashes = cache.crashes();
  return learned;
}

}  // namespace gramlearn
