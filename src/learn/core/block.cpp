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
      const auto is_keyword = [&](Token token) {
        return alphabet[token].role == Traits::Role::keyword;
      };
      if (text.size() > 1 && std::ranges::any_of(text, is_keyword))
        found.push_back({{seed.substr(0, open.back()), seed.substr(at)}, text, open.size()});
      open.pop_back();
    }
  }
  return found;
}

// The sign that ends the text's last statement, or else one that ends a statement before a keyword.
Token ending_in(const Alphabet& alphabet, Span text) {
  const auto ends = [&](std::size_t at) {
    const Traits& traits = alphabet[text[at]];
    return traits.role == Traits::Role::sign && !traits.closes && traits.closer == none &&
           alphabet.balanced(text.substr(0, at));
  };
  for (std::size_t at = text.size(); at-- > 0;) {
    if (ends(at) && (at + 1 == text.size() || alphabet[text[at + 1]].role == Traits::Role::keyword))
      return text[at];
  }
  return none;
}

bool takes_expressions(Study& study, const Context& place, Token ending) {
  for (const NonterminalId rule : study.network.live_rules()) {
    if (ending == none || study.network.rule(rule).voters.empty()) continue;
    std::vector<Sentence> phrases = study.usual_probes(rule, call_probes);
    std::erase_if(phrases, [](const Sentence& phrase) { return phrase.size() < 3; });
    return std::ranges::all_of(spread_of(phrases, 2), [&](const Sentence& phrase) {
      return study.valid(place.around(phrase + ending));
    });
  }
  return false;
}

// A statement to start from: an expression with that ending.
Sentence plainest(Study& study, const Context& place, Token ending) {
  for (const NonterminalId rule : study.network.live_rules()) {
    // Statements do not stand in the brackets that group expressions.
    const std::vector<Context>& voters = study.network.rule(rule).voters;
    if (voters.empty() || voters.front().left.back() == place.left.back()) continue;
    std::vector<Sentence> phrases = study.usual_probes(rule, call_probes);
    phrases.insert(phrases.begin(), study.network.rule(rule).plain);
    for (Sentence& phrase : phrases) {
      phrase += ending;
      if (study.network.alphabet().balanced(phrase) && study.valid(place.around(phrase + phrase)))
        return phrase;
    }
  }
  return {};
}

// With the brackets around it.
NonterminalId add_block(Study& study, const Context& place, const Sentence& first,
                        std::vector<Sentence> witnesses) {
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
  return block;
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
  std::erase_if(insides, [&](const Inside& one) { return is_expression(one.text); });
  const auto taken_by = [&](const Context& place) {
    std::vector<Sentence> taken;
    for (const Inside& one : insides) {
      if (one.place.left.back() == place.left.back() && study.valid(place.around(one.text)))
        taken.push_back(one.text);
    }
    return taken;
  };
  // Deeper inside, more is allowed than everywhere.
  std::vector<Inside> shallow = insides;
  std::ranges::stable_sort(shallow, {}, [](const Inside& one) {
    return std::pair(one.depth, one.place.left.size() + one.place.right.size());
  });
  // A list of members may take a name as well, but not most expressions.
  std::ranges::stable_partition(
      shallow.begin(), shallow.begin() + std::min<std::ptrdiff_t>(std::ssize(shallow), 12),
      [&](const Inside& one) {
        return takes_expressions(study, one.place, ending_in(network.alphabet(), one.text));
      });
  int patience = 3;
  for (const auto& [place, text, depth] : shallow) {
    const Token ending = ending_in(network.alphabet(), text);
    const Sentence first = ending == none ? Sentence() : plainest(study, place, ending);
    // An operator parts operands, and ends no statement.
    if (first.empty() || is_expression(first + first.substr(0, first.size() - 1))) continue;
    std::vector<Sentence> taken = taken_by(place);
    if (taken.size() < 3 && --patience == 0) return;
    if (taken.size() < 3) continue;
    // A few declarations stand in the root even where it takes no statements.
    const bool in_root =
        study.valid(preamble + first) &&
        2 * std::ranges::count_if(
                taken, [&](const Sentence& one) { return study.valid(preamble + one); }) >=
            std::ssize(taken);
    // While it has only plain statements, it would fit wherever an expression ends one.
    std::erase_if(taken, [&](const Sentence& one) {
      return network.alphabet()[one[0]].role != Traits::Role::keyword ||
             (in_root && !study.valid(preamble + one));
    });
    taken.resize(std::min<std::size_t>(taken.size(), 3));
    if (taken.empty()) return;
    const NonterminalId block = add_block(study, place, first, taken);
    // What may follow a call cannot depend on whether its last statement was ended. So a root that
    // has more than such statements is a copy, and learns what they learn.
    const auto is_foreign = [&](const Sentence& seed) {
      return !study.valid(place.around(seed.substr(preamble.size())));
    };
    if (in_root && study.valid(place.around(first.substr(0, first.size() - 1))) &&
        std::ranges::count_if(seeds.first(std::min<std::size_t>(seeds.size(), 12)), is_foreign) > 1)
      study.network.rule_notes(Network::root).family = block;
    if (in_root) extend(study, Network::root, preamble + first);
    return;
  }
}

}  // namespace gramlearn::learning
