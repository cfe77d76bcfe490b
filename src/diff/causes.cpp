// Two black boxes cannot say why they disagree, so a cause is defined by its cure: the piece of a
// minimal input whose removal or replacement makes both accept. Ordinary characters mean different
// things in different places, so their neighbours belong to the cause. An unusual character is
// known by its kind and by what could stand in its place, which tells the inside of a string from
// the space between tokens.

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
    return is_unusual_kind(kind) ? 0 : kind == 'a' || kind == '0' ? 2 : 1;
  });
  order.resize(std::min(order.size(), max_suspects));
  return order;
}

}  // namespace

Causes::Fault Causes::locate(const std::string& input, VerdictPair verdicts) {
  const std::vector<Piece> pieces = pieces_of(input);
  const std::string shape = shape_between_edges(input);
  if (verdicts.has(Verdict::timeout)) {
    return {verdicts};  // barely shrunk, so shapes would tell nothing
  }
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
        return {verdicts, {kind}, stand_ins, 0};
      }
    } else if (cured_by("") || ((kind == 'a' || kind == '0') && (cured_by("1") || cured_by("x")))) {
      return {verdicts, shape.substr(i, 3), "", 1};
    }
  }
  return {verdicts, shape};
}

std::optional<std::string> Causes::beyond_known_causes(std::string input, VerdictPair verdicts) {
  for (Cause& cause : causes_) {
    const Fault& fault = cause.fault;
    if (fault.verdicts != verdicts || !fault.culprit) {
      continue;
    }
    const std::vector<Piece> pieces = pieces_of(input);
    const std::string shape = shape_between_edges(input);
    std::string cured = input;
    for (std::size_t at = shape.size(); at-- > 0;) {
      if (shape.compare(at, fault.shape.size(), fault.shape) == 0) {
        const Piece& piece = pieces[at + *fault.culprit - 1];
        cured.replace(piece.begin, piece.end - piece.begin,
                      piece.kind == '0' ? "1" : fault.stand_ins.substr(0, 1));
      }
    }
    // Only the place tells two causes of one unusual kind apart.
    const VerdictPair now = judges_.ask_one(cured);
    if (now == both_accept && (*fault.culprit > 0 || locate(input, verdicts) == fault)) {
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
  Fault fault = locate(minimal, verdicts);
  const auto known = std::ranges::find(causes_, fault, &Cause::fault);
  const bool is_new = known == causes_.end();
  const bool improves = is_new || is_shorter(minimal, known->difference.input);
  if (improves && judges_.ask_again(minimal) != verdicts) {
    return Outcome::unstable;
  }
  if (is_new) {
    causes_.push_back({std::move(fault), {minimal, verdicts.left, verdicts.right}});
    return Outcome::new_cause;
  }
  if (improves) {
    known->difference.input = minimal;
  }
  ++known->difference.occurrences;
  return Outcome::known_after_shrinking;
}

std::vector<Difference> Causes::differences() const {
  std::vector<Difference> all(causes_.size());
  std::ranges::transform(causes_, all.begin(), &Cause::difference);
  std::ranges::sort(all, is_shorter, &Difference::input);
  return all;
}

}  // namespace gramlearn
