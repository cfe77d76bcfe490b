#include "learn/core/block.hpp"

#include "learn/core/extend.hpp"
#include "learn/model/walk.hpp"

namespace gramlearn::learning {
namespace {

// What a pair of brackets holds, and the seed around that.
struct Inside {
  Context place;
  Sentence text;
  std::size_t depth;
};

std::vector<Inside> insides_of(const Alphabet& alphabet, std::span<const Sentence> seeds) {
  constexpr std::size_t enough = 400;
  std::vector<Inside> found;
  for (const Sentence& seed : seeds) {
    std::vector<std::size_t> open;
    for (std::size_t at = 0; at < seed.size() && found.size() < enough; ++at) {
      if (alphabet[seed[at]].closer != none) open.push_back(at + 1);
      if (!alphabet[seed[at]].closes || open.empty()) continue;
      const Sentence text = seed.substr(open.back(), at - open.back());
      const auto is_keyword = [&](Token token) { return alphabet[token].role == Traits::Role::keyword; };
      if (text.size() > 1 && std::ranges::any_of(text, is_keyword))
        found.push_back({{seed.substr(0, open.back()), seed.substr(at)}, text, open.size()});
      open.pop_back();
    }
  }
  return found;
}

// A statement to start from: a lone operand if that is one.
Sentence plainest(Study& study, const Context& place, const Sentence& preamble, const Sentence& text) {
  for (const NonterminalId rule : study.network.live_rules()) {
    const Sentence plain = study.network.rule(rule).plain + text.back();
    if (plain.size() > 1 && study.valid(place.around(plain + plain)) && study.valid(preamble + plain))
      return plain;
  }
  return text;
}

void add_block(Study& study, const Context& place, const Sentence& preamble, const Sentence& first, std::vector<Sentence> witnesses) {
  Network& network = study.network;
  const NonterminalId block = network.add_rule({place});
  network.rule_notes(block).anchored = true;
  network.rule_notes(block).witnesses = std::move(witnesses);
  extend(study, block, first);
  extend(study, block, first + first);
  const Token opener = place.left.back();
  const NonterminalId group =
      network.add_rule({{place.left.substr(0, place.left.size() - 1), place.right.substr(1)}});
  network.rule_notes(group).anchored = true;
  network.rule_notes(group).bracket = opener;
  network.rule_notes(group).closer = place.right[0];
  extend(study, group, join(opener, first, place.right[0]));
  if (study.valid(place.around({}))) extend(study, group, {opener, place.right[0]});
  extend(study, Network::root, preamble + first);
}

}  // namespace

void find_block(Study& study, std::span<const Sentence> seeds, const Sentence& preamble) {
  const Network& network = study.network;
  std::vector<Inside> insides = spread_of(insides_of(network.alphabet(), seeds), 30);
  std::ranges::stable_sort(insides, {}, [](const Inside& one) { return one.text.size(); });
  const auto is_expression = [&](const Sentence& text) {
    return std::ranges::any_of(network.live_rules(), [&](NonterminalId rule) {
      return !network.rule(rule).voters.empty() && study.fits(rule, text);
    });
  };
  std::vector<Inside> programs;
  std::ranges::copy_if(insides, std::back_inserter(programs), [&](const Inside& one) {
    return study.valid(preamble + one.text) && !is_expression(one.text);
  });
  if (programs.size() < 3) return;
  // Deeper inside, more is allowed than everywhere.
  const Context& place = std::ranges::min_element(programs, {}, [](const Inside& one) {
                           return std::pair(one.depth, one.place.left.size() + one.place.right.size());
                         })->place;
  const auto count_taken = [&](const std::vector<Inside>& some) {
    return std::ranges::count_if(some, [&](const Inside& one) { return study.valid(place.around(one.text)); });
  };
  // A few declarations stand in both, where the root takes no statements.
  if (count_taken(programs) < 3 || 2 * count_taken(programs) < count_taken(insides)) return;
  const Sentence first = plainest(study, place, preamble, programs.front().text);
  // While it has only plain statements, it would fit wherever an expression ends one.
  std::vector<Sentence> witnesses;
  for (const Inside& program : programs) {
    if (witnesses.size() < 3 && network.alphabet()[program.text[0]].role == Traits::Role::keyword &&
        study.valid(place.around(program.text)))
      witnesses.push_back(program.text);
  }
  if (study.valid(place.around(first + first))) add_block(study, place, preamble, first, witnesses);
}

}  // namespace gramlearn::learning
