#include "diff/shrink.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

#include "diff/pieces.hpp"
#include "gramlearn/text.hpp"

namespace gramlearn {
namespace {

// A step replaces text[begin, end) by `with`, or keeps that range alone.
struct ShrinkStep {
  std::size_t begin;
  std::size_t end;
  std::string with;
  bool keep_alone = false;

  [[nodiscard]] std::string apply(std::string_view text) const {
    return keep_alone ? std::string(text.substr(begin, end - begin))
                      : replaced(text, begin, end, with);
  }
};
using ShrinkSteps = std::vector<ShrinkStep>;

// Steps over all ranges are quadratic, so they wait until the coarse ones have done their work.
constexpr std::size_t max_pieces_for_ranges = 80;

// Halves, then quarters and so on, of the ranges between `cuts`.
ShrinkSteps delete_chunks(const std::vector<std::size_t>& cuts) {
  ShrinkSteps steps;
  const std::size_t count = cuts.size() - 1;
  for (std::size_t size = (count + 1) / 2; size > 0; size /= 2) {
    for (std::size_t first = 0; first < count; first += size) {
      steps.push_back({cuts[first], cuts[std::min(first + size, count)]});
    }
  }
  return steps;
}

ShrinkSteps delete_lines(std::string_view text) {
  std::vector<std::size_t> cuts{0};
  while (cuts.back() < text.size()) {
    cuts.push_back(std::min(text.find('\n', cuts.back()), text.size() - 1) + 1);
  }
  return delete_chunks(cuts);
}

ShrinkSteps delete_characters(std::string_view text) {
  std::vector<std::size_t> cuts{0};
  for (std::size_t offset = 0; offset < text.size(); cuts.push_back(offset)) {
    decode_next(text, offset);
  }
  return delete_chunks(cuts);
}

// Keeps, deletes or simplifies each bracketed or quoted group, and drops its brackets.
ShrinkSteps reduce_groups(std::string_view text) {
  const std::vector<Piece> pieces = pieces_of(text);
  std::vector<std::size_t> open;
  ShrinkSteps steps;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const char kind = pieces[i].kind;
    const char innermost = open.empty() ? '\0' : pieces[open.back()].kind;
    const bool quoted = innermost == '"' || innermost == '\'';
    if (quoted ? kind == innermost : !open.empty() && std::strchr(")]}", kind) != nullptr) {
      const std::size_t begin = pieces[open.back()].begin;
      const std::size_t end = pieces[i].end;
      open.pop_back();
      steps.insert(steps.end(), {{begin, end, "", true},
                                 {begin + 1, end - 1, "", true},
                                 {begin + 1, end - 1},
                                 {begin, end, "0"}});
      if (pieces.size() <= max_pieces_for_ranges) {
        steps.push_back({begin, end, std::string(text.substr(begin + 1, end - begin - 2))});
      }
    } else if (!quoted && std::strchr("([{\"'", kind) != nullptr) {
      open.push_back(i);
    }
  }
  std::ranges::reverse(steps);  // outer groups first
  return steps;
}

// Deletes ranges, and keeps those alone that follow a separator and so may be whole values.
ShrinkSteps reduce_ranges(std::string_view text) {
  constexpr std::size_t always_tried = 2;
  const std::vector<Piece> pieces = pieces_of(text);
  const std::size_t longest = pieces.size() <= max_pieces_for_ranges ? pieces.size() : always_tried;
  ShrinkSteps steps;
  for (std::size_t size = longest; size > 0; --size) {
    for (std::size_t first = 0; first + size <= pieces.size(); ++first) {
      const auto range = std::span(pieces).subspan(first, size);
      if (size <= always_tried || is_balanced(range)) {
        steps.push_back({range.front().begin, range.back().end});
        if (first > 0 && std::strchr(":,=", pieces[first - 1].kind) != nullptr) {
          steps.push_back({range.front().begin, range.back().end, "", true});
        }
      }
    }
  }
  return steps;
}

// Equal names change together, since the disagreement may be about their being equal.
ShrinkSteps simplify_words(std::string_view text) {
  const std::vector<Piece> pieces = pieces_of(text);
  ShrinkSteps steps;
  for (const Piece& piece : pieces) {
    if (!is_word_kind(piece.kind)) {
      continue;
    }
    const std::string_view word = text.substr(piece.begin, piece.end - piece.begin);
    if (pieces.size() <= max_pieces_for_ranges) {
      std::string renamed;
      for (const Piece& other : pieces) {
        const std::string_view spelling = text.substr(other.begin, other.end - other.begin);
        renamed += spelling == word ? "0" : spelling;
      }
      steps.push_back({0, text.size(), renamed});
    }
    steps.insert(steps.end(), {{piece.begin, piece.end, "0"}, {piece.begin, piece.end, "1"}});
  }
  return steps;
}

class Shrinker {
 public:
  Shrinker(std::string input, VerdictPair verdicts, Judges& judges)
      : text_(std::move(input)), verdicts_(verdicts), judges_(judges) {}

  std::string run() && {
    for (bool changed = true; changed;) {
      changed = false;
      for (const auto pass :
           {delete_lines, reduce_groups, reduce_ranges, delete_characters, simplify_words}) {
        changed |= run_pass(pass);
      }
    }
    return std::move(text_);
  }

 private:
  static constexpr std::size_t tries_for_timeouts = 32;
  static constexpr std::size_t steps_at_once = 8;

  // After a success the pass goes on from the same place in its new list, and so stays linear.
  bool run_pass(ShrinkSteps (*pass)(std::string_view)) {
    bool changed = false;
    ShrinkSteps steps = pass(text_);
    for (std::size_t next = 0; next < steps.size() && tries_left_ > 0;) {
      std::vector<std::string> tries;
      std::vector<std::size_t> origins;
      for (; next < steps.size() && tries.size() < steps_at_once && tries_left_ > 0; ++next) {
        if (std::string smaller = steps[next].apply(text_); is_shorter(smaller, text_)) {
          tries.push_back(std::move(smaller));
          origins.push_back(next);
          --tries_left_;
        }
      }
      if (const std::optional<std::size_t> found = judges_.first_with(verdicts_, tries)) {
        text_ = std::move(tries[*found]);
        steps = pass(text_);
        next = origins[*found];
        changed = true;
      }
    }
    return changed;
  }

  std::string text_;
  VerdictPair verdicts_;
  Judges& judges_;
  std::size_t tries_left_ = verdicts_.has(Verdict::timeout)
                                ? tries_for_timeouts
                                : std::numeric_limits<std::size_t>::max();
};

}  // namespace

std::string shrink(std::string input, VerdictPair verdicts, Judges& judges) {
  return Shrinker(std::move(input), verdicts, judges).run();
}

}  // namespace gramlearn
