#include "learn/core/blame.hpp"

namespace gramlearn::learning {
namespace {

class Simplifier {
 public:
  Simplifier(Path path, const Judge& fits)
      : path_(std::move(path)), fits_(fits) {}

  Path run() {
    drop_loops();
    make_plain(0, path_.size());
    return std::move(path_);
  }

 private:
  bool keep_if_refused(Path path) {
    if (fits_(text_of(path))) return false;
    path_ = std::move(path);
    return true;
  }

  void drop_loops() {
    for (std::size_t first = 0; first < path_.size(); ++first) {
      for (std::size_t last = path_.size(); last-- > first;) {
        if (path_[first].move.from != path_[last].move.to) continue;
        Path shorter = path_;
        shorter.erase(shorter.begin() + first, shorter.begin() + last + 1);
        if (keep_if_refused(std::move(shorter))) last = path_.size();
      }
    }
  }

  void make_plain(std::size_t begin, std::size_t end) {
    Path plain = path_;
    std::vector<std::size_t> changed;
    for (std::size_t at = begin; at < end; ++at) {
      plain[at].text = plain[at].move.label.sample;
      if (plain[at].text != path_[at].text) changed.push_back(at);
    }
    if (changed.empty() || keep_if_refused(std::move(plain)) || changed.size() == 1) return;
    make_plain(begin, changed[changed.size() / 2]);
    make_plain(changed[changed.size() / 2], end);
  }

  Path path_;
  const Judge& fits_;
};

// Returns the phrase as it is after simplifying.
Sentence collect_suspects(const Network& network, const Judge& valid, NonterminalId rule, const Context& place,
                          const Sentence& phrase, std::vector<Move>& suspects) {
  const Chart chart(network, network.rule(rule).start, phrase);
  if (!chart.accepted()) return phrase;
  Path path = simplified(
      chart.path(), [&](const Sentence& plainer) { return valid(place.around(plainer)); });
  for (std::size_t at = 0; at < path.size(); ++at) {
    Move move = path[at].move;
    const Context around{place.left + text_of(std::span(path).first(at)),
                         text_of(std::span(path).subspan(at + 1)) + place.right};
    if (!move.label.is_call()) {
      const Token token = path[at].text[0];
      move.label = Label::of(move.label.reads(token) ? token : network.alphabet()[token].also);
    } else if (path[at].text != move.label.sample) {
      path[at].text = collect_suspects(network, valid, move.label.callee, around, path[at].text, suspects);
    }
    // A choice, that is: to drop any other move is to drop the one that led to it.
    const State& from = network[move.from];
    if (from.final || from.edges.size() > 1 || from.edges[0].label.tokens.size() > 1) suspects.push_back(std::move(move));
  }
  return text_of(path);
}

}  // namespace

Sentence text_of(std::span<const Step> steps) {
  Sentence text;
  for (const Step& step : steps) text += step.text;
  return text;
}

Path simplified(Path path, const Judge& fits) {
  return Simplifier(std::move(path), fits).run();
}

std::vector<Move> choices_at_fault(const Network& network, const Sentence& sentence, const Judge& valid) {
  std::vector<Move> suspects;
  collect_suspects(network, valid, Network::root, {}, sentence, suspects);
  return suspects;
}

}  // namespace gramlearn::learning
