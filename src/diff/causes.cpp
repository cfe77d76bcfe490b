// Two black boxes cannot say why they disagree, so a cause is defined by its cure: the smallest
// part of a minimal input whose removal or replacement makes both accept. One ordinary character
// means different things in different places, so its neighbours belong to the cause. An unusual
// character or a longer part, such as a comment, is known by its shape and by what could stand in
// its place, which tells the inside of a string from the space between tokens. Two parts that look
// alike are one cause only if one can be put in the place of the other.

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
  if (order.size() > max_suspects) {
    order.erase(order.begin() + max_suspects, order.end());
  }
  return order;
}

// The bytes of `count` pieces. An anchored piece takes along the word that it touches, such as all
// of "\\ud800" for the backslash.
Piece extent_of(const std::vector<Piece>& pieces, std::size_t first, std::size_t count,
                bool anchored) {
  std::size_t end = first + count;
  while (anchored && first > 0 && is_word_kind(pieces[first - 1].kind)) {
    --first;
  }
  while (anchored && end < pieces.size() && is_word_kind(pieces[end].kind)) {
    ++end;
  }
  return {pieces[first].begin, pieces[end - 1].end};
}

}  // namespace

std::optional<Causes::Fault> Causes::blame(const std::string& input, VerdictPair verdicts,
                                           std::size_t first, std::size_t count) {
  const std::vector<Piece> pieces = pieces_of(input);
  const std::string shape = shape_between_edges(input);
  const Piece part = extent_of(pieces, first, count, false);
  const auto cured_by = [&](std::string_view stand_in) {
    const std::string cured = replaced(input, part.begin, part.end, stand_in);
    return judges_.first_with(both_accept, {&cured, 1}).has_value();
  };
  const char kind = pieces[first].kind;
  const bool unusual = count == 1 && is_unusual_kind(kind);
  const bool word = count == 1 && is_word_kind(kind);
  if (!cured_by("") && !((unusual || word) && (cured_by("1") || cured_by("x"))) &&
      !(unusual && cured_by(" "))) {
    return std::nullopt;
  }
  if (count == 1 && !unusual) {
    return Fault{verdicts, shape.substr(first, 3), true};
  }
  Fault fault{verdicts, shape.substr(first + 1, count)};
  std::ranges::copy_if(std::string_view(" \nx"), std::back_inserter(fault.stand_ins),
                       [&](char letter) { return cured_by({&letter, 1}); });
  return fault;
}

Causes::Cause Causes::locate(const std::string& input, VerdictPair verdicts) {
  constexpr std::size_t max_part = 5;
  const Difference difference{input, verdicts.left, verdicts.right};
  if (verdicts.has(Verdict::timeout)) {
    return {{verdicts}, std::nullopt, difference};  // barely shrunk, so its shape tells nothing
  }
  const std::vector<Piece> pieces = pieces_of(input);
  for (std::size_t count = 1; count <= max_part; ++count) {
    for (const std::size_t first : suspects_among(pieces)) {
      if (first + count > pieces.size()) {
        continue;
      }
      if (const std::optional<Fault> fault = blame(input, verdicts, first, count)) {
        return {*fault, first, difference};
      }
    }
  }
  return {{verdicts, shape_between_edges(input)}, std::nullopt, difference};
}

bool Causes::can_replace_culprit(const Cause& cause, const std::string& input,
                                 std::size_t suspect) {
  const Fault& fault = cause.fault;
  const std::string& host = cause.difference.input;
  const Piece hole = extent_of(pieces_of(host), *cause.culprit, fault.pieces(), fault.anchored);
  const Piece graft = extent_of(pieces_of(input), suspect, fault.pieces(), fault.anchored);
  const std::string grafted =
      replaced(host, hole.begin, hole.end, input.substr(graft.begin, graft.end - graft.begin));
  return judges_.first_with(fault.verdicts, {&grafted, 1}).has_value();
}

std::string Causes::cured_of(const Cause& cause, const std::string& input) {
  constexpr std::size_t max_matches = 20;
  const Fault& fault = cause.fault;
  const std::vector<Piece> pieces = pieces_of(input);
  const std::string shape = shape_between_edges(input);
  std::string cured = input;
  for (std::size_t end = pieces.size(), matches = 0; end >= fault.pieces() && matches < max_matches;
       --end) {
    const std::size_t first = end - fault.pieces();
    if (shape.compare(fault.anchored ? first : first + 1, fault.shape.size(), fault.shape) != 0) {
      continue;
    }
    ++matches;
    if (can_replace_culprit(cause, input, first)) {
      const Piece part = extent_of(pieces, first, fault.pieces(), false);
      cured.replace(
          part.begin, part.end - part.begin,
          fault.anchored && pieces[first].kind == '0' ? "1" : fault.stand_ins.substr(0, 1));
      end = first + 1;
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
    if (now == both_accept && (cause.fault.pieces() > 1 || cause.fault.anchored ||
                               locate(input, verdicts).fault == cause.fault)) {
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
    return Outcome::known_cause;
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
  return Outcome::known_cause;
}

std::vector<Difference> Causes::differences() const {
  std::vector<Difference> all(causes_.size());
  std::ranges::transform(causes_, all.begin(), &Cause::difference);
  std::ranges::sort(all, is_shorter, &Difference::input);
  return all;
}

}  // namespace gramlearn
