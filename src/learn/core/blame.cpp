#include "learn/core/blame.hpp"

namespace gramlearn::learning {
namespace {

class Simplifier {
 public:
  Simplifier(Path path, const Judge& fits) : path_(std::move(path)), fits_(fits) {}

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

// The steps that the refusal needs: before them the access would do, and after them the exit.
std::pair<std::size_t, std::size_t> span_at_fault(const Network& network, const Path& path,
                                                  const Judge& fits) {
  const auto text = [&](std::size_t begin, std::size_t end) {
    return join(network[path[begin].move.from].access,
                text_of(std::span(path).subspan(begin, end - begin)),
                network[path[end - 1].move.to].exit);
  };
  std::size_t begin = 0;
  std::size_t end = path.size();
  while (end - begin > 1 && !fits(text(begin + 1, end))) ++begin;
  while (end - begin > 1 && !fits(text(begin, end - 1))) --end;
  return {begin, end};
}

class SuspectSearch {
 public:
  SuspectSearch(Study& study, const Judge& valid)
      : study_(study), network_(study.network), valid_(valid) {}

  // Returns false if a callee has the fault wherever it stands, and so clears all around it.
  bool search(NonterminalId rule, const Context& place, Sentence& phrase) {
    // Two nonterminals may each be all of the other.
    if (!visited_.insert(key_of(rule, place.left, phrase, place.right)).second) return true;
    const Chart chart(network_, network_.rule(rule).start, phrase);
    if (!chart.accepted() || phrase.empty()) return true;
    const Judge fits = [&](const Sentence& plainer) { return valid_(place.around(plainer)); };
    Path path = simplified(chart.path(), fits);
    for (Step& step : path) {
      const NonterminalId callee = step.move.label.callee;
      for (const Context& own :
           callee == none ? std::vector<Context>() : study_.contexts(callee, step.text)) {
        if (valid_(own.around(step.text))) continue;
        suspects.clear();
        search(callee, own, step.text);
        return false;
      }
    }
    const auto [begin, end] =
        path.empty() ? std::pair<std::size_t, std::size_t>() : span_at_fault(network_, path, fits);
    for (std::size_t at = begin; at < end; ++at) {
      const Context around{place.left + text_of(std::span(path).first(at)),
                           text_of(std::span(path).subspan(at + 1)) + place.right};
      const Label& label = path[at].move.label;
      if (label.is_call() && path[at].text != label.sample &&
          !search(label.callee, around, path[at].text))
        return false;
      note(path[at]);
    }
    phrase = text_of(path);
    return true;
  }

  std::vector<Move> suspects;

 private:
  void note(const Step& step) {
    Move move = step.move;

    const Token token = step.text[0];
    if (!move.label.is_call())
      move.label = Label::of(move.label.reads(token) ? token : network_.alphabet()[token].also);
    suspects.push_back(std::move(move));
  }

  Study& study_;
  const Network& network_;
  const Judge& valid_;
  absl::flat_hash_set<std::uint64_t> visited_;
};

}  // namespace

Sentence text_of(std::span<const Step> steps) {
  Sentence text;
  for (const Step& step : steps) text += step.text;
  return text;
}

Path simplified(Path path, const Judge& fits) { return Simplifier(std::move(path), fits).run(); }

std::vector<Move> choices_at_fault(Study& study, Sentence sentence, const Judge& valid) {
  SuspectSearch search(study, valid);
  search.search(Network::root, {}, sentence);
  return std::move(search.suspects);
}

}  // namespace gramlearn::learning
