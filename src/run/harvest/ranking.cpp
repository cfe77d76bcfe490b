// Keywords are kept in tables, and the seeds use some of them. So a word is "hot" if several words
// of the seeds stand near it, and the hottest come first. Nothing else about the language is known.

#include "run/harvest/ranking.hpp"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "run/word_list.hpp"

namespace gramlearn {
namespace {

using Strings = std::vector<std::string>;

constexpr std::size_t max_vocabulary = 50'000;

// Keywords are mostly letters of one case. Lower is likelier.
int casing_of(std::string_view word) {
  if (std::ranges::all_of(word, absl::ascii_islower)) {
    return 0;
  }
  return std::ranges::all_of(word, absl::ascii_isupper) || is_operator(word) ? 1 : 2;
}

Strings suffixes_of(const Strings& words) {
  Strings suffixes;
  for (std::size_t i = 0; i < words.size() && suffixes.size() < max_vocabulary; ++i) {
    for (std::string_view rest = words[i]; rest.size() > 2;) {
      rest.remove_prefix(1);
      if (casing_of(rest) < 2) {
        suffixes.emplace_back(rest);
      }
    }
  }
  return suffixes;
}

// Calls `visit` with the start and the length of each piece that could be a keyword.
template <typename Visit>
void for_each_piece(std::string_view table, Visit visit) {
  for (std::size_t start = 0; start < table.size(); ++start) {
    for (std::size_t size = 2; size <= std::min(max_keyword_length, table.size() - start); ++size) {
      visit(start, size);
    }
  }
}

// The words that are left in a packed table are short, and share few letters with their neighbours.
Strings unknown_pieces(std::string_view table, const Passage& known) {
  constexpr std::size_t min_telling_length = 4;  // shorter words turn up by chance
  constexpr std::size_t usual_length = 8;
  // How much of a known word a piece takes that starts or ends at each place.
  std::vector<std::size_t> shared_at_start(table.size() + 1);
  std::vector<std::size_t> shared_at_end(table.size() + 1);
  for (const std::string_view word : known) {
    for (std::size_t cut = 1; word.size() >= min_telling_length && cut < word.size(); ++cut) {
      const std::size_t place = word.data() - table.data() + cut;
      shared_at_start[place] = std::max(shared_at_start[place], word.size() - cut);
      shared_at_end[place] = std::max(shared_at_end[place], cut);
    }
  }
  std::vector<std::pair<std::size_t, std::string_view>> pieces;
  for_each_piece(table, [&](std::size_t start, std::size_t size) {
    const std::size_t shared = shared_at_start[start] + shared_at_end[start + size];
    pieces.emplace_back(shared + std::max(size, usual_length), table.substr(start, size));
  });
  std::ranges::stable_sort(pieces, {}, [](const auto& piece) { return piece.first; });
  Strings words;
  for (const auto& [cost, piece] : pieces) {
    words.emplace_back(piece);
  }
  return words;
}

}  // namespace

Ranking::Ranking(std::span<const std::string> seeds) {
  for (const std::string& seed : seeds) {
    const std::string lower = absl::AsciiStrToLower(seed);
    absl::flat_hash_set<std::string_view> used;
    const auto count = [&](std::string_view run) {
      if ((is_name(run) || is_operator(run)) && used.insert(run).second) {
        ++seed_words_[run];
      }
    };
    for_each_run(lower, in_name, count);
    for_each_run(lower, absl::ascii_ispunct, count);
  }
  for (auto& [word, weight] : seed_words_) {
    weight = std::sqrt(weight);
  }
}

std::vector<double> Ranking::heat_of(const Passage& passage) const {
  constexpr std::size_t reach = 32;
  constexpr double half_heat_distance = 8;
  constexpr int several = 2;
  std::vector<double> heat(passage.size());
  std::vector<int> neighbours(passage.size());
  // A seed word that is repeated warms each place only once.
  absl::flat_hash_map<const double*, std::size_t> warmed_until;
  std::string lower;
  for (std::size_t at = 0; at < passage.size(); ++at) {
    lower = passage[at];
    absl::AsciiStrToLower(&lower);
    const auto seed_word = seed_words_.find(lower);
    if (seed_word == seed_words_.end()) {
      continue;
    }
    std::size_t& next = warmed_until[&seed_word->second];
    next = std::max(next, at - std::min(at, reach));
    for (; next < std::min(passage.size(), at + reach + 1); ++next) {
      const auto distance = static_cast<double>(std::max(next, at) - std::min(next, at));
      heat[next] += seed_word->second / (1 + distance / half_heat_distance);
      ++neighbours[next];
    }
  }
  for (std::size_t at = 0; at < passage.size(); ++at) {
    heat[at] = neighbours[at] < several ? 0 : heat[at] / (casing_of(passage[at]) < 2 ? 1 : 2);
  }
  return heat;
}

void Ranking::add_passage(const Passage& passage, bool quoted, Candidates& candidates) {
  const std::vector<double> heat = heat_of(passage);
  for (std::size_t at = 0; at < passage.size(); ++at) {
    // Any table of numbers spells some operators.
    if (quoted || heat[at] > 0 || is_name(passage[at])) {
      Evidence& evidence =
          candidates.try_emplace(passage[at], Evidence{.order = candidates.size()}).first->second;
      evidence.heat = std::max(evidence.heat, heat[at]);
      evidence.quoted |= quoted;
    }
  }
}

void Ranking::add_file(std::string_view content, const std::function<bool()>& interrupted) {
  StepPoller poller(interrupted);
  const Sightings found = find_sightings(content, poller);
  add_passage(found.quoted, true, whole_);
  add_passage(found.constants, false, whole_);
  stop_if(interrupted);
  add_passage(found.referenced, false, whole_);
  stop_if(interrupted);
  add_passage(found.mentioned, false, mentioned_);
  packed_.insert(packed_.end(), found.packed.begin(), found.packed.end());
}

std::vector<std::string> Ranking::unpack_tables() {
  constexpr std::size_t max_letters = 1 << 15;
  constexpr std::size_t min_telling_length = 3;
  std::ranges::stable_sort(packed_, std::greater{}, &std::string::size);
  struct Table {
    std::string_view text;
    Passage known;
    absl::flat_hash_set<std::string> seed_words;  // those inside it
  };
  std::vector<Table> tables;
  for (std::size_t i = 0, letters = 0; i < packed_.size() && letters < max_letters; ++i) {
    Table table{.text = packed_[i]};
    const std::string lower = absl::AsciiStrToLower(packed_[i]);
    for_each_piece(lower, [&](std::size_t start, std::size_t size) {
      const std::string_view piece = table.text.substr(start, size);
      const std::string_view folded = std::string_view(lower).substr(start, size);
      const auto in = [&](const Candidates& all) {
        return all.contains(piece) || all.contains(folded);
      };
      const bool telling = size >= min_telling_length;
      if (seed_words_.contains(folded) || (telling && (in(whole_) || in(mentioned_)))) {
        table.known.push_back(piece);
      }
      if (telling && seed_words_.contains(folded)) {
        table.seed_words.emplace(folded);
      }
    });
    letters += lower.size();
    tables.push_back(std::move(table));
  }
  std::ranges::stable_sort(tables, std::greater{},
                           [](const Table& table) { return table.seed_words.size(); });
  Strings pieces;
  for (const Table& table : tables) {
    if (table.seed_words.size() >= 2 && pieces.size() < max_vocabulary) {
      add_passage(table.known, false, whole_);
      std::ranges::move(unknown_pieces(table.text, table.known), std::back_inserter(pieces));
    }
  }
  return pieces;
}

std::vector<std::string> Ranking::sorted(const Candidates& candidates, bool hot) {
  std::vector<std::tuple<double, int, std::size_t, std::string_view>> keys;
  for (const auto& [word, evidence] : candidates) {
    if ((evidence.heat > 0) == hot) {
      keys.emplace_back(-evidence.heat, evidence.quoted ? -1 : casing_of(word), evidence.order,
                        word);
    }
  }
  std::ranges::sort(keys);
  Strings words;
  for (const auto& key : std::span(keys).first(std::min(keys.size(), max_vocabulary))) {
    words.emplace_back(std::get<std::string_view>(key));
  }
  return words;
}

std::vector<std::string> Ranking::whole_words() const {
  Strings words = sorted(whole_, true);
  std::ranges::move(sorted(whole_, false), std::back_inserter(words));
  return words;
}

std::vector<std::string> Ranking::all_words() && {
  const Strings pieces = unpack_tables();
  const Strings hot = sorted(whole_, true);
  const Strings hot_mentions = sorted(mentioned_, true);
  const Strings whole = whole_words();
  const Strings suffixes = suffixes_of(whole);
  const Strings cold_mentions = sorted(mentioned_, false);

  // Every source gets an early turn, so that none is buried under the strings of a large program.
  const std::vector<std::pair<const Strings*, std::size_t>> turns{{&hot, 600},
                                                                  {&hot_mentions, 200},
                                                                  {&hot, 600},
                                                                  {&pieces, 1000},
                                                                  {&whole, 2000},
                                                                  {&suffixes, 500},
                                                                  {&hot_mentions, 500},
                                                                  {&pieces, 1000},
                                                                  {&whole, 12'000},
                                                                  {&suffixes, 2000},
                                                                  {&pieces, 6000},
                                                                  {&hot_mentions, 2000},
                                                                  {&whole, 10'000},
                                                                  {&cold_mentions, 3000},
                                                                  {&suffixes, 5000},
                                                                  {&whole, max_vocabulary},
                                                                  {&pieces, max_vocabulary},
                                                                  {&hot_mentions, max_vocabulary},
                                                                  {&cold_mentions, max_vocabulary}};
  WordList words;
  for (const auto& [source, quota] : turns) {
    const std::size_t limit = std::min(words.size() + quota, max_vocabulary);
    for (auto word = source->begin(); word != source->end() && words.size() < limit; ++word) {
      words.add(*word);
    }
  }
  return std::move(words).take();
}

}  // namespace gramlearn
