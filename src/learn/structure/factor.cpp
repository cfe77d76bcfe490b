// Discovering nonterminals.
//
// One site alone leaks: "a, a" fits wherever "a" is a list item. So the phrases of a site are tried
// at several others, and the nonterminal is the largest block of that table: many phrases that all
// fit many sites. It is defined by those of the sites that refuse the most else.
#include "learn/structure/factor.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <bit>
#include <map>
#include <set>

#include "learn/network/chart.hpp"
#include "learn/structure/absorb.hpp"
#include "learn/structure/calls.hpp"
#include "learn/structure/merge.hpp"
#include "learn/structure/probes.hpp"
#include "learn/structure/sites.hpp"

namespace gramlearn::learning {
namespace {

constexpr std::size_t min_copied_phrases = 4;
constexpr int min_area = 6;
constexpr std::size_t max_table_phrases = 24;
// Later runs find mostly the accidents of guessing.
constexpr int max_runs = 3;
constexpr std::size_t max_run_cost = 12'000;
constexpr std::size_t max_table_leaks = 5;
constexpr std::size_t max_table_sites = 8;
constexpr std::size_t max_candidate_sites = 20;
constexpr std::size_t max_counted_copies = 8;

using Row = std::uint32_t;  // a bit for each phrase of the table

// Where each phrase is spelled out.
class Census {
 public:
  Census(const Study& study, const std::vector<Site>& sites) : classes_(study.classes) {
    for (std::size_t at = 0; at < sites.size(); ++at) {
      for (const Phrase& phrase : sites[at].phrases) {
        Entry& entry = entries_[classes_.canonical(phrase.text)];
        entry.sites.push_back(at);
        entry.vias.insert(phrase.via);
      }
    }
  }

  // Sites that lead a phrase into the same state share it already.
  [[nodiscard]] std::size_t copies(Span text) const { return entry(text).vias.size() - 1; }
  [[nodiscard]] const std::vector<std::size_t>& sites(Span text) const { return entry(text).sites; }

 private:
  struct Entry {
    std::vector<std::size_t> sites;
    absl::flat_hash_set<StateId> vias;
  };
  [[nodiscard]] const Entry& entry(Span text) const {
    return entries_.at(classes_.canonical(text));
  }

  const TokenClasses& classes_;
  absl::flat_hash_map<Sentence, Entry> entries_;
};

std::vector<Sentence> copied_phrases(const Site& site, const Census& census) {
  std::vector<Sentence> copied;
  for (const Phrase& phrase : site.phrases) {
    if (census.copies(phrase.text) > 0) copied.push_back(phrase.text);
  }
  std::ranges::stable_sort(copied, std::greater{}, [&](Span text) { return census.copies(text); });
  return copied;
}

// The sites with something to share, those whose phrases have the most copies first.
std::vector<std::size_t> promising_sites(const std::vector<Site>& sites, const Census& census) {
  std::vector<std::pair<std::size_t, std::size_t>> ranked;
  for (std::size_t at = 0; at < sites.size(); ++at) {
    const std::vector<Sentence> copied = copied_phrases(sites[at], census);
    std::size_t score = 0;
    for (const Sentence& text : copied) score += std::min(census.copies(text), max_counted_copies);
    // What merely follows a phrase is better shared together with that phrase.
    if (copied.size() >= min_copied_phrases)
      ranked.emplace_back(sites[at].anchor.empty() ? score : 2 * score, at);
  }
  std::ranges::stable_sort(ranked, std::greater{}, [](const auto& entry) { return entry.first; });
  std::vector<std::size_t> order;
  for (const auto& entry : ranked) order.push_back(entry.second);
  return order;
}

// Which phrases fit which sites. The first site is the origin.
class Table {
 public:
  Table(Study& study, const std::vector<Site>& sites, const Census& census, std::size_t origin)
      : study_(study), phrases_(copied_phrases(sites[origin], census)) {
    phrases_.resize(std::min(phrases_.size(), max_table_phrases));
    choose_sites(sites, census, origin);
    copied_ = (Row{1} << phrases_.size()) - 1;
    // These can only show leaks, and so tell good contexts from bad.
    const Sentence shortest = std::ranges::min(phrases_, {}, &Sentence::size);
    phrases_.push_back(shortest + shortest);
    for (std::size_t turn = 0; turn < max_table_leaks; ++turn) {
      for (const Site* site : sites_) {
        const std::size_t leaks = std::popcount(leaks_);
        if (turn >= site->leaks.size() || leaks == max_table_leaks ||
            std::ranges::count(phrases_, site->leaks[turn]) > 0)
          continue;
        leaks_ |= Row{1} << phrases_.size();
        phrases_.push_back(site->leaks[turn]);
      }
    }
    for (const Site* site : sites_) {
      const std::vector<bool> answers = fitting(std::vector(phrases_.size(), site), phrases_);
      Row& row = rows_.emplace_back();
      for (std::size_t at = 0; at < answers.size(); ++at) row |= (answers[at] ? Row{1} : 0) << at;
    }
  }

  struct Block {
    std::vector<const Site*> sites;
    std::vector<Sentence> phrases;
    std::vector<Context> contexts;
  };

  // Has no sites if nothing is worth sharing.
  [[nodiscard]] Block largest_block() const {
    unsigned best = 0;
    int best_area = min_area - 1;
    for (unsigned chosen = 1; chosen < 1U << sites_.size(); chosen += 2) {
      const int phrases = std::popcount(common(chosen) & copied_);
      const int area = (std::popcount(chosen) - 1) * (phrases - 1);
      if (phrases >= static_cast<int>(min_copied_phrases) && area > best_area &&
          (common(chosen) & leaks_) == 0 && stands_alone(chosen, area))
        best = chosen;
      if (best == chosen) best_area = area;
    }
    Block block;
    if (best == 0) return block;
    for (std::size_t at = 0; at < phrases_.size(); ++at) {
      if (((common(best) & copied_) >> at & 1U) != 0) block.phrases.push_back(phrases_[at]);
    }
    std::ranges::stable_sort(block.phrases, {}, &Sentence::size);
    const unsigned defining = strictest(best);
    for (std::size_t at = 0; at < sites_.size(); ++at) {
      if ((best >> at & 1U) != 0) block.sites.push_back(sites_[at]);
      if ((defining >> at & 1U) != 0) block.contexts.push_back(context_of(study_, *sites_[at]));
    }
    return block;
  }

 private:
  std::vector<bool> fitting(const std::vector<const Site*>& sites,
                            const std::vector<Sentence>& phrases) {
    std::vector<bool> answers(sites.size(), true);
    std::vector<std::size_t> open;
    std::vector<Sentence> sentences;
    for (std::size_t at = 0; at < sites.size(); ++at) {
      if (derives(study_.network, sites[at]->state, phrases[at] + sites[at]->tail)) continue;
      const Context context = context_of(study_, *sites[at]);
      open.push_back(at);
      sentences.push_back(join(context.left, phrases[at], context.right));
    }
    const std::vector<bool> asked = study_.valid(sentences);
    for (std::size_t at = 0; at < open.size(); ++at) answers[open[at]] = asked[at];
    return answers;
  }

  [[nodiscard]] Sentence right_neighbour(const Site& site) const {
    return study_.classes.canonical(context_of(study_, site).right.substr(0, 1));
  }

  // Sites that take a typical phrase of the origin, with as many different neighbours as possible.
  void choose_sites(const std::vector<Site>& sites, const Census& census, std::size_t origin) {
    std::map<std::size_t, std::size_t> overlaps;
    for (const Sentence& text : phrases_) {
      for (const std::size_t at : census.sites(text)) ++overlaps[at];
    }
    std::vector<std::pair<std::size_t, const Site*>> ranked;
    for (const auto& [at, overlap] : overlaps) {
      if (sites[at].state != sites[origin].state) ranked.emplace_back(overlap, &sites[at]);
    }
    std::ranges::stable_sort(ranked, std::greater{}, [](const auto& entry) { return entry.first; });
    std::vector<const Site*> candidates;
    std::set<StateId> states;
    for (const auto& entry : ranked) {
      if (states.insert(entry.second->state).second) candidates.push_back(entry.second);
    }
    candidates = varied(candidates, max_candidate_sites);
    const std::vector<bool> answers =
        fitting(candidates, std::vector(candidates.size(), phrases_[phrases_.size() / 2]));
    sites_ = {&sites[origin]};
    for (std::size_t at = 0; at < candidates.size(); ++at) {
      if (answers[at]) sites_.push_back(candidates[at]);
    }
    sites_ = varied(sites_, max_table_sites);
  }

  // The first sites, with those whose right neighbour is still rare moved forward.
  [[nodiscard]] std::vector<const Site*> varied(const std::vector<const Site*>& sites,
                                                std::size_t count) const {
    std::map<Sentence, std::size_t> seen;
    std::vector<std::pair<std::size_t, const Site*>> ranked;
    for (const Site* site : sites)
      ranked.emplace_back(ranked.size() + count / 2 * seen[right_neighbour(*site)]++, site);
    std::ranges::stable_sort(ranked, {}, [](const auto& entry) { return entry.first; });
    std::vector<const Site*> kept;
    for (std::size_t at = 0; at < std::min(count, ranked.size()); ++at)
      kept.push_back(ranked[at].second);
    return kept;
  }

  // A piece of a phrase always has the same neighbour on one side. Sharing it rarely pays.
  [[nodiscard]] bool stands_alone(unsigned chosen, int area) const {
    std::set<Sentence> lefts;
    std::set<Sentence> rights;
    for (std::size_t at = 0; at < sites_.size(); ++at) {
      if ((chosen >> at & 1U) == 0) continue;
      const Sentence left = context_of(study_, *sites_[at]).left;
      lefts.insert(study_.classes.canonical(left.substr(left.empty() ? 0 : left.size() - 1)));
      rights.insert(right_neighbour(*sites_[at]));
    }
    return (lefts.size() > 1 && rights.size() > 1) ||
           (std::popcount(chosen) >= 4 && area >= 2 * min_area);
  }

  [[nodiscard]] Row common(unsigned chosen) const {
    Row row = ~Row{0};
    for (std::size_t at = 0; at < rows_.size(); ++at)
      row &= (chosen >> at & 1U) != 0 ? rows_[at] : row;
    return row;
  }

  // The two or three of the sites that let the least through. Each one more costs queries.
  [[nodiscard]] unsigned strictest(unsigned among) const {
    std::pair<std::tuple<int, int, int, std::size_t>, unsigned> best{
        {std::numeric_limits<int>::max(), 0, 0, 0}, 0};
    for (unsigned chosen = among; chosen != 0; chosen = (chosen - 1) & among) {
      if (std::popcount(chosen) < 2 || std::popcount(chosen) > 3) continue;
      std::set<Sentence> neighbours;
      std::size_t length = 0;
      bool enclosed = false;
      for (std::size_t at = 0; at < sites_.size(); ++at) {
        if ((chosen >> at & 1U) == 0) continue;
        const Context context = context_of(study_, *sites_[at]);
        neighbours.insert(right_neighbour(*sites_[at]));
        length += context.left.size() + context.right.size();
        enclosed =
            enclosed || (!context.right.empty() && study_.classes.bracket(context.right[0]) < 0);
      }
      const int alike = (neighbours.size() < 2 ? 2 : 0) + (enclosed ? 0 : 1);
      best = std::min(
          best, {{std::popcount(common(chosen)), std::popcount(chosen), alike, length}, chosen});
    }
    return best.second;
  }

  Study& study_;
  std::vector<Sentence> phrases_;
  Row copied_ = 0;
  Row leaks_ = 0;
  std::vector<const Site*> sites_;
  std::vector<Row> rows_;
};

// An existing nonterminal that means the block's phrases, and no more than its contexts allow.
NonterminalId equivalent_to(Study& study, NonterminalId fresh,
                            const std::vector<Sentence>& phrases) {
  const Network& network = study.network;
  for (const NonterminalId id : network.live_nonterminals()) {
    const auto derived = std::ranges::count_if(
        phrases, [&](Span text) { return derives(network, network.start(id), text); });
    if (id == fresh || 3 * static_cast<std::size_t>(derived) < phrases.size()) continue;
    std::vector<Question> questions;
    for (const Sentence& text : phrases) {
      if (!derives(network, network.start(id), text)) questions.push_back({id, text});
    }
    if (probes_fit(study, id, fresh, {}, {}) && study.first_refused(questions) == none) return id;
  }
  return none;
}

bool factor_block(Study& study, const Table::Block& block) {
  Network& network = study.network;
  const NonterminalId fresh = network.add_nonterminal(block.contexts);
  const NonterminalId known = equivalent_to(study, fresh, block.phrases);
  const NonterminalId id = known == none ? fresh : known;
  for (const Sentence& phrase : block.phrases) {
    if (study.means(id, phrase)) add_example(study, {.nonterminal = id, .phrase = phrase});
  }
  merge_states(study);
  // Until it is called, the nonterminal would be collected as garbage.
  network.pinned = id;
  std::size_t calls = spread_calls(study, id, network.nonterminal(id).states);
  for (const Site* site : block.sites) calls += call_at(study, *site, id) ? 1 : 0;
  calls += spread_calls(study, id, network.live_states());
  network.pinned = Network::root;
  merge_states(study);
  replay(study);
  return calls > 0;
}

}  // namespace

std::size_t Factoring::run(Study& study) {
  if (++runs_ > (study.has_running_text ? 1 : max_runs)) return 0;
  const std::size_t limit = study.cost() + max_run_cost;
  std::size_t made = 0;
  for (bool again = true; again && !study.over_budget() && study.cost() < limit;
       made += again ? 1 : 0) {
    again = false;
    const std::vector<Site> sites = all_sites(study);
    const Census census(study, sites);
    for (const std::size_t origin : promising_sites(sites, census)) {
      std::set<Sentence> phrases;
      for (const Sentence& text : copied_phrases(sites[origin], census))
        phrases.insert(study.classes.canonical(text));
      Sentence key;
      for (const Sentence& text : phrases) key += text + std::numeric_limits<Token>::max();
      if (!tried_.insert(std::hash<Sentence>{}(key)).second) continue;
      const Table::Block block = Table(study, sites, census, origin).largest_block();
      if (block.sites.empty()) continue;
      factor_block(study, block);
      again = true;
      break;
    }
  }
  return made;
}

}  // namespace gramlearn::learning
