// The hypothesis shortens what it can read: the text before the first fault becomes the access of
// the states that it reaches, and the text after it their exits. What is left is cut by trial, and
// the neighbours seen in valid sentences say which cuts are worth a query.
#include "learn/core/shrink.hpp"

#include <bit>

namespace gramlearn::learning {
namespace {

constexpr std::size_t short_sentence = 14;  // tokens; here even unheard-of cuts are tried

class Shrinker {
 public:
  Shrinker(Study& study, Sentence sentence) : study_(study), text_(std::move(sentence)) {}

  Sentence run() {
    shorten_head();
    shorten_tail();
    for (bool progress = true; progress;) {
      progress = false;
      for (std::size_t size = std::bit_floor(text_.size()); size > 0; size /= 2) {
        while (cut(size)) progress = true;
      }
      progress = progress || unwrap() || hoist();
    }
    name_soft_keywords();
    return text_;
  }

 private:
  enum class Outcome : std::uint8_t { taken, refused, skipped };

  struct Cut {
    int score;
    std::size_t begin;
    std::size_t end;
    Sentence filling;
  };

  // A cut that joins strangers may stay valid only by giving the rest another reading.
  [[nodiscard]] bool is_stranger(Span candidate) const {
    return !study_.network.alphabet().characters &&
           study_.strange_pairs(candidate) > study_.strange_pairs(text_);
  }

  Outcome attempt(Sentence candidate) {
    if (!tried_.insert(key_of(candidate)).second || !study_.informant.is_normal(candidate) ||
        is_stranger(candidate) || study_.explains(candidate)) {
      return Outcome::skipped;
    }
    if (!study_.valid(candidate)) return Outcome::refused;
    text_ = std::move(candidate);
    return Outcome::taken;
  }

  // The items that have just read a token, or else the start.
  [[nodiscard]] static std::vector<const Chart::Item*> readers(const Chart& chart,
                                                               std::size_t read) {
    std::vector<const Chart::Item*> found;
    for (const Chart::Item& item : chart.items(read)) {
      const bool reader = read == 0 || (item.back != none && !chart.move_to(item).label.is_call());
      if (reader && found.size() < (read == 0 ? 1 : 2)) found.push_back(&item);
    }
    return found;
  }

  void shorten_head() {
    const Network& network = study_.network;
    const Sentence whole = text_;
    const Chart chart = chart_of(network, whole);
    for (std::size_t kept = 0; kept < chart.reached(); kept = 2 * kept + 1) {
      const std::size_t read = chart.reached() - kept;
      for (const Chart::Item* item : readers(chart, read)) {
        Sentence head{whole[read - 1]};
        for (; item != nullptr; item = chart.caller(*item))
          head.insert(0, network[chart.move_to(*item).from].access);
        if (head.size() < read && attempt(head + whole.substr(read)) == Outcome::taken) return;
      }
    }
  }

  // The ways in which the sentence might end once the new thing is over.
  [[nodiscard]] std::vector<Sentence> endings(const Chart& chart) const {
    const Network& network = study_.network;
    std::vector<Sentence> found;
    for (std::size_t back = 0; back <= std::min<std::size_t>(1, chart.reached()); ++back) {
      for (const Chart::Item* item : readers(chart, chart.reached() - back)) {
        std::vector<StateId> stack;
        for (; item != nullptr; item = chart.caller(*item)) stack.push_back(item->state);
        Sentence ending;
        add_once(found, ending);
        for (auto level = stack.rbegin(); level != stack.rend(); ++level) {
          const StateId heir = network[*level].heir;
          if (heir == none) continue;
          add_once(found, network[heir].exit + ending);
          add_once(found, ending.insert(0, network[*level].exit));
        }
      }
    }
    return found;
  }

  void shorten_tail() {
    constexpr int max_refusals = 24;
    const Alphabet& alphabet = study_.network.alphabet();
    const Sentence whole = text_;
    const Chart chart = chart_of(study_.network, whole);
    const std::vector<Sentence> tails = endings(chart);
    int refusals = 0;
    for (std::size_t end = chart.reached() + 1;
         end < std::min(whole.size(), chart.reached() + 200) && refusals < max_refusals; ++end) {
      const Span head = Span(whole).substr(0, end);
      for (const Sentence& tail : tails) {
        Sentence candidate = join(head, tail);
        if (candidate.size() >= whole.size() || study_.plausibility(head, {}, tail) < 2 ||
            !alphabet.balanced(candidate)) {
          continue;
        }
        const Outcome outcome = attempt(std::move(candidate));
        if (outcome == Outcome::taken) return;
        refusals += outcome == Outcome::refused ? 1 : 0;
      }
    }
  }

  // For each boundary, the bracket that encloses it. A span is balanced if both ends agree.
  [[nodiscard]] std::vector<std::size_t> enclosures() const {
    const Alphabet& alphabet = study_.network.alphabet();
    std::vector<std::size_t> open;
    std::vector<std::size_t> found{0};
    for (std::size_t at = 0; at < text_.size(); ++at) {
      if (!open.empty() && alphabet[text_[open.back() - 1]].closer == text_[at]) {
        open.pop_back();
      } else if (alphabet[text_[at]].closer != none) {
        open.push_back(at + 1);
      }
      found.push_back(open.empty() ? 0 : open.back());
    }
    return found;
  }

  void offer_cuts(std::size_t begin, std::size_t end, std::vector<Cut>& cuts) const {
    const Alphabet& alphabet = study_.network.alphabet();
    const Span left = Span(text_).substr(0, begin);
    const Span right = Span(text_).substr(end);
    int score = 2 * study_.plausibility(left, {}, right);
    // Between two equal tokens lies one turn of a loop, as a rule.
    if ((begin > 0 && text_[begin - 1] == text_[end - 1]) || text_[begin] == text_[end]) score += 2;
    const bool emptied = begin > 0 && alphabet[text_[begin - 1]].closer == text_[end];
    if (score > 0 || emptied || (text_.size() <= short_sentence && end - begin <= 2)) {
      cuts.push_back({score, begin, end, {}});
    }
    // Or one token of the span stands for all of it.
    Sentence fillers;
    for (std::size_t at = begin + 1; at + 1 < std::min(end, begin + 6); ++at) {
      const Traits& traits = alphabet[text_[at]];
      if (traits.closer != none || traits.closes || !add_once(fillers, text_[at])) continue;
      const int fit = study_.plausibility(left, {&text_[at], 1}, right);
      if (fit < 2) continue;
      cuts.push_back({2 * fit - 1, begin, end, {text_[at]}});
      break;
    }
  }

  // Tries cuts of `size` to twice as many tokens.
  bool cut(std::size_t size) {
    constexpr std::size_t max_offers = 20'000;
    const std::size_t length = text_.size();
    const std::vector<std::size_t> enclosure = enclosures();
    std::vector<Cut> cuts;
    for (std::size_t begin = 0; begin + size <= length && cuts.size() < max_offers; ++begin) {
      for (std::size_t end = begin + size; end < 2 * size + begin && end <= length; ++end) {
        if (enclosure[begin] == enclosure[end] ||
            (study_.network.alphabet().characters && length <= short_sentence)) {
          offer_cuts(begin, end, cuts);
        }
      }
    }
    study_.random.shuffle(cuts);
    std::ranges::stable_sort(cuts, std::greater{}, &Cut::score);
    // Parsing a candidate is cheap beside asking about it, but not free.
    constexpr std::size_t query = 16;
    std::size_t patience = query * (6 + std::min<std::size_t>(length / size, 24));
    for (const Cut& option : cuts) {
      const Outcome outcome = attempt(spliced(text_, option.begin, option.end, option.filling));
      if (outcome == Outcome::taken) return true;
      const std::size_t spent = outcome == Outcome::refused ? query : (length > 200 ? 1 : 0);
      if (patience <= spent) break;
      patience -= spent;
    }
    return false;
  }

  // Takes away a pair of brackets, alone or with all that stands between it and a pair inside.
  bool unwrap() {
    const Alphabet& alphabet = study_.network.alphabet();
    const std::vector<std::size_t> enclosure = enclosures();
    std::map<std::size_t, std::size_t> ends;  // by the boundary after the opener
    for (std::size_t at = 0; at < enclosure.size(); ++at) ends[enclosure[at]] = at;
    int patience = 6;
    for (const auto& [begin, end] : ends) {
      if (begin == 0 || end == text_.size()) continue;
      std::vector<Sentence> candidates;
      const Span inner = Span(text_).substr(begin, end - begin);
      const std::size_t outer = enclosure[begin - 1];
      if (outer > 0 && text_[outer - 1] == text_[begin - 1])
        candidates.push_back(spliced(text_, outer, ends[outer], inner));
      if (!alphabet.characters && study_.plausibility(Span(text_).substr(0, begin - 1), inner,
                                                      Span(text_).substr(end + 1)) > 0)
        candidates.push_back(spliced(text_, begin - 1, end + 1, inner));
      for (Sentence& candidate : candidates) {
        const Outcome outcome = attempt(std::move(candidate));
        if (outcome == Outcome::taken) return true;
        if (outcome == Outcome::refused && --patience == 0) return false;
      }
    }
    return false;
  }

  // Keeps only a middle part, which undoes nesting that no single cut can.
  bool hoist() {
    if (text_.size() > 3 * short_sentence) return false;
    const std::vector<std::size_t> enclosure = enclosures();
    int patience = 6;
    for (std::size_t size = 1; size + 2 <= text_.size(); ++size) {
      for (std::size_t begin = 1; begin + size < text_.size() && patience > 0; ++begin) {
        const Span middle = Span(text_).substr(begin, size);
        if (enclosure[begin] != enclosure[begin + size] ||
            study_.plausibility({}, {}, middle) == 0 || study_.plausibility(middle, {}, {}) == 0) {
          continue;
        }
        const Outcome outcome = attempt(Sentence(middle));
        if (outcome == Outcome::taken) return true;
        patience -= outcome == Outcome::refused ? 1 : 0;
      }
    }
    return false;
  }

  // A cut may have left a keyword where the parser takes it for a name.
  void name_soft_keywords() {
    for (std::size_t at = 0; at < text_.size(); ++at) {
      const Token name = study_.network.alphabet()[text_[at]].also;
      if (name != none) attempt(spliced(text_, at, at + 1, {&name, 1}));
    }
  }

  Study& study_;
  Sentence text_;
  absl::flat_hash_set<std::uint64_t> tried_;
};

}  // namespace

Sentence shrink(Study& study, Sentence sentence) {
  return Shrinker(study, std::move(sentence)).run();
}

}  // namespace gramlearn::learning
