// Two black boxes cannot say why they disagree, so a cause is defined by its cure: the piece of a
// minimal input whose removal or replacement makes both accept. Ordinary characters mean different
// things in different places, so their neighbours belong to the cause. An unusual character is
// known by its kind and by what could stand in its place, which tells the inside of a string from
// the space between tokens. Two pieces that look alike are one cause only if one can be put in the
// place of the other.

#include "diff/causes.hpp"

#include <algorithm>

#include "diff/pieces.hpp"
#include "diff/shrink.hpp"

namespace gramlearn {
namespace {

constexpr VerdictPair both_accept{Verdict::accept, Verdict::accept};
constexpr char edge_kind = 'E';

std::string shape_between_edges(std::string_view text) {
  return edge_kind + shape_of(text) + edge_kind;
}

// The likeliest culprits first: unusual characters, then punctuation, then words; late before
// early.
std::vector<std::size_t> suspects_among(const std::vector<Piece>& pieces) {
  constexpr std::size_t max_suspects = 40;
  std::vector<std::size_t> order;
  for (std::size_t i = pieces.size(); i-- > 0;) {
    order.push_back(i);
  }
  std::ranges::stable_sort(order, {}, [&](std::size_t i) {
    const char kind = pieces[i].kind;
    return is_unusual_kind(kind) ? 0 : is_word_kind(kind) ? 2 : 1;
  });
  order.resize(std::min(order.size(), max_suspects));
  return order;
}

// A piece with the word that it touches, such as all of "\\ud800" for its backslash.
Piece with_its_word(const std::vector<Piece>& pieces, std::size_t i) {
  const auto joins = [&](std::size_t other) {
    return !is_unusual_kind(pieces[i].kind) && is_word_kind(pieces[other].kind);
  };
  Piece whole = pieces[i];
  for (std::size_t first = i; first > 0 && joins(first - 1); --first) {
    whole.begin = pieces[first - 1].begin;
  }
  for (std::size_t next = i + 1; next < pieces.size() && joins(next); ++next) {
    whole.end = pieces[next].end;
  }
  return whole;
}

}  // namespace

Causes::Cause Causes::locate(const std::string& input, VerdictPair verdicts) {
  const Difference difference{input, verdicts.left, verdicts.right};
  if (verdicts.has(Verdict::timeout)) {
    return {{verdicts}, std::nullopt, difference};  // barely shrunk, so its shape tells nothing
  }
  const std::vector<Piece> pieces = pieces_of(input);
  const std::string shape = shape_between_edges(input);
  for (const std::size_t i : suspects_among(pieces)) {
    const auto cured_by = [&](std::string_view stand_in) {
      const std::string cured = replaced(input, pieces[i].begin, pieces[i].end, stand_in);
      return judges_.first_with(both_accept, {&cured, 1}).has_value();
    };
    const char kind = pieces[i].kind;
    if (is_unusual_kind(kind)) {
      std::string stand_ins;
      std::ranges::copy_if(std::string_view(" \nx"), std::back_inserter(stand_ins),
                           [&](char letter) {
                             return cured_by({&letter, 1});
                           });
      if (!stand_ins.empty() || cured_by("")) {
        return {{verdicts, {kind}, stand_ins}, i, difference};
      }
    } else if (cured_by("") || (is_word_kind(kind) && (cured_by("1") || cured_by("x")))) {
      return {{verdicts, shape.substr(i, 3)}, i, difference};
    }
  }
  return {{verdicts, shape}, std::nullopt, difference};
}

bool Causes::can_replace_culprit(const Cause& cause, const std::string& input,
                                 std::size_t suspect) {
  const std::string& host = cause.difference.input;
  const Piece hole = with_its_word(pieces_of(host), *cause.culprit);
  const Piece graft = with_its_word(pieces_of(input), suspect);
  const std::string grafted =
      replaced(host, hole.begin, hole.end, input.substr(graft.begin, graft.end - graft.begin));
  return judges_.first_with(cause.fault.verdicts, {&grafted, 1}).has_value();
}

std::string Causes::cured_of(const Cause& cause, const std::string& input) {
  constexpr std::size_t max_matches = 20;
  const std::string& pattern = cause.fault.shape;
  const std::vector<Piece> pieces = pieces_of(input);
  const std::string shape = shape_between_edges(input);
  std::string cured = input;
  for (std::size_t i = pieces.size(), matches = 0; i-- > 0 && matches < max_matches;) {
    if (shape.compare(i + 1 - pattern.size() / 2, pattern.size(), pattern) == 0) {
      ++matches;
      if (can_replace_culprit(cause, input, i)) {
        cured.replace(pieces[i].begin, pieces[i].end - pieces[i].begin,
                      pieces[i].kind == '0' ? "1" : cause.fault.stand_ins.substr(0, 1));
      }
    }
  }
  return cured;
}

std::optional<std::string> Causes::beyond_known_causes(std::string input, VerdictPair verdicts) {
  for (Cause& cause : causes_) {
    if (cause.fault.verdicts != verdicts || !cause.culprit) {
      continue;
    }
    std::string cured = cured_of(cause, input);
    const VerdictPair now = judges_.ask_one(cured);
    // Only the place tells two causes of one unusual kind apart.
    if (now == both_accept &&
        (cause.fault.shape.size() > 1 || locate(input, verdicts).fault == cause.fault)) {
      ++cause.difference.occurrences;
      return std::nullopt;
    }
    if (now == verdicts) {
      input = std::move(cured);
    }
  }
  return input;
}

Causes::Outcome Causes::examine(const std::string& input, VerdictPair verdicts) {
  const std::optional<std::string> rest = beyond_known_causes(input, verdicts);
  if (!rest) {
    return Outcome::explained;
  }
  const std::string minimal = shrink(*rest, verdicts, judges_);
  Cause found = locate(minimal, verdicts);
  const auto known = std::ranges::find_if(causes_, [&](const Cause& cause) {
    return cause.fault == found.fault && (!cause.culprit || !found.culprit ||
                                          can_replace_culprit(cause, minimal, *found.culprit));
  });
  const bool is_new = known == causes_.end();
  const bool improves = is_new || is_shorter(minimal, known->difference.input);
  if (improves && judges_.ask_again(minimal) != verdicts) {
    return Outcome::unstable;
  }
  if (is_new) {
    causes_.push_back(std::move(found));
    return Outcome::new_cause;
  }
  found.difference.occurrences = ++known->difference.occurrences;
  if (improves) {
    *known = std::move(found);
  }
  return Outcome::known_after_shrinking;
}

std::vector<Difference> Causes::differences() const {
  std::vector<Difference> all(causes_.size());
  std::ranges::transform(causes_, all.begin(), &Cause::difference);
  std::ranges::sort(all, is_shorter, &Difference::input);
  return all;
}

}  // namespace gramlearn
