#include "learn/graft/graft.hpp"

#include <numeric>

#include "gramlearn/parse.hpp"
#include "gramlearn/readable.hpp"
#include "learn/graft/stock.hpp"
#include "learn/structure/calls.hpp"
#include "learn/structure/merge.hpp"
#include "learn/structure/repair.hpp"
#include "learn/structure/widen.hpp"

namespace gramlearn::learning {

void graft_seeds(Grammar& grammar, std::span<const Text> seeds, std::uint64_t random_seed,
                 Questioner& questioner) {
  Parser parser(grammar, [&] {
    questioner.oracle().check_budget();
    return false;
  });
  if (std::ranges::all_of(seeds, [&](const Text& seed) { return parser.accepts(seed); })) return;
  Lexicon alphabet = Lexicon::of_characters();
  Study study(judge_of(alphabet, questioner), TokenClasses(), random_seed);
  Network& network = study.network;
  const Stock stock(grammar, alphabet, network);
  const auto first_new = static_cast<StateId>(network.state_count());
  std::vector<Sentence> sentences;
  for (const Text& seed : seeds) sentences.push_back(alphabet.characters(seed));
  study.classes = alphabet.character_classes();
  for (Token token = 0; token < alphabet.size(); ++token) {
    study.classes.set_bracket(token, bracket_kind(alphabet[token].text()[0]));
    if (is_word(alphabet[token].text()[0])) study.classes.set_cohesive(token);
  }
  study.encloses_interiors = false;
  study.coverage.trust_below(static_cast<EdgeId>(network.edge_count()));
  study.first_unmerged = first_new;
  Sentence characters(alphabet.size(), 0);
  std::iota(characters.begin(), characters.end(), Token{0});
  Widening widening(characters, {});
  for (std::size_t at = 0; at < seeds.size(); ++at) {
    const bool known = study.explains({Network::root, sentences[at]});
    questioner.enter_phase("seeds");
    add_example(study, {.phrase = sentences[at], .seed = true});
    if (known) continue;
    merge_states(study);
    questioner.enter_phase("calls");
    std::vector<StateId> fresh = network.live_states();
    std::erase_if(fresh, [&](StateId id) { return id < first_new; });
    for (const NonterminalId id : network.live_nonterminals()) spread_calls(study, id, fresh);
    questioner.enter_phase("repair");
    widening.run(study);
    settle(study);
    grammar = stock.grammar(network, alphabet);
    questioner.note_progress(network.live_edges().size(), {});
  }
  constexpr std::size_t samples = 64;
  if (test_at_random(study, samples).failed > 0) polish(study, 4 * samples);
  grammar = make_readable(stock.grammar(network, alphabet));
}

}  // namespace gramlearn::learning
