// A word of ten tokens can have millions of candidates, so they stay implicit. Two things keep the
// list short, and neither loses a right rule.
//
// Probing. If a known word of B, put into a hole labelled B, gives a word outside the left side,
// then every candidate with that hole is wrong: its other holes can be filled with their own text.
// Neighbouring holes are probed in pairs as well.
//
// Generality. A candidate is left unlisted if a listed one derives the same words: one with a label
// higher up a chain of unit rules, one with a further hole, or one without an empty hole that its
// neighbour absorbs through a rule A -> AB or A -> BA. When a listed candidate is banned, the next
// lower ones take its place.
//
// Many nullable nonterminals defeat both, since they fit any gap in any order. Such a family is
// allowed fewer empty holes. It then holds its rule of the hidden grammar without those that were
// empty in this word, and a later word in which they are filled supplies the rest.

#include "papers/family.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "papers/rule_trace.hpp"

namespace gramlearn::exact {
namespace {

constexpr std::size_t max_cuts_with_empty_holes = 100;

}  // namespace

PlainRule skeleton_of(PlainRule rule) {
  std::ranges::replace_if(rule.right, is_nonterminal, symbol_of(0));
  return rule;
}

const Word* Knowledge::first_filled_probe(RuleId nonterminal) const {
  const std::size_t index = nullable[nonterminal] ? 1 : 0;
  return index < probes[nonterminal].size() ? &probes[nonterminal][index] : nullptr;
}

Family::Family(Session& session, const Knowledge& knowledge, Question pair, std::vector<Hole> holes)
    : session_(session),
      knowledge_(knowledge),
      pair_(std::move(pair)),
      max_empty_holes_(knowledge.signature.k) {
  std::ranges::sort(holes);
  for (const Hole& hole : holes) {
    holes_.push_back({hole});
  }
}

Form Family::fill(std::span<const Hole> holes, std::span<const Form> fillers) const {
  Form form;
  std::size_t position = 0;
  for (std::size_t i = 0; i < holes.size(); ++i) {
    form.append(pair_.word, position, holes[i].begin - position).append(fillers[i]);
    position = holes[i].end;
  }
  form.append(pair_.word, position);
  return form;
}

PlainRule Family::rule(std::span<const Hole> cut) const {
  std::vector<Form> labels;
  labels.reserve(cut.size());
  for (const Hole& hole : cut) {
    labels.emplace_back(1, symbol_of(hole.label));
  }
  return {left(), fill(cut, labels)};
}

// One batch per round, so that a hole is dropped at its first failure.
bool Family::probe() {
  const auto untried = [&](const ProbedHole& probed) {
    return probed.probes < knowledge_.probes[probed.hole.label].size();
  };
  bool probed_any = false;
  for (; std::ranges::any_of(holes_, untried); probed_any = true) {
    std::vector<Question> questions;
    for (const ProbedHole& probed : holes_) {
      if (untried(probed)) {
        const Word& probe = knowledge_.probes[probed.hole.label][probed.probes];
        questions.push_back({left(), fill({&probed.hole, 1}, {&probe, 1})});
      }
    }
    const std::vector<bool> answers = session_.members(questions);
    std::vector<ProbedHole> kept;
    std::size_t asked = 0;
    for (const ProbedHole& probed : holes_) {
      if (!untried(probed)) {
        kept.push_back(probed);
      } else if (answers[asked++]) {
        kept.push_back({probed.hole, probed.probes + 1});
      } else {
        trace_refuted(session_, rule({&probed.hole, 1}), knowledge_.signature.nonterminals,
                      questions[asked - 1].word);
      }
    }
    holes_ = std::move(kept);
  }
  return probed_any;
}

// Until its label derives some letter, an empty hole adds nothing to a rule.
bool Family::usable(const Hole& hole) const {
  return !hole.empty() || knowledge_.first_filled_probe(hole.label) != nullptr;
}

bool Family::whole(const Hole& hole) const { return hole.end - hole.begin == pair_.word.size(); }

// A rule that derives the empty word from a left side that lacks it is banned from the start.
std::optional<Fillers> Family::find_ban(const Cut& cut) {
  const PlainRule candidate = rule(cut);
  const auto nullable = [&](char32_t symbol) {
    return is_nonterminal(symbol) && knowledge_.nullable[nonterminal_of(symbol)];
  };
  if (!knowledge_.nullable[left()] && std::ranges::all_of(candidate.right, nullable)) {
    return Fillers(cut.size());
  }
  const auto bans = knowledge_.bans.find(skeleton_of(candidate));
  if (bans == knowledge_.bans.end()) {
    return std::nullopt;
  }
  for (const Fillers& fillers : bans->second) {
    if (std::ranges::equal(cut, fillers, [&](const Hole& hole, const Word& filler) {
          return session_.member(hole.label, filler);
        })) {
      return fillers;
    }
  }
  return std::nullopt;
}

bool Family::takes_empty_hole(const Cut& cut) const {
  return std::cmp_less(std::ranges::count_if(cut, &Hole::empty), max_empty_holes_);
}

bool Family::absorbed(const Hole& first, const Hole& second) const {
  const Form both{symbol_of(first.label), symbol_of(second.label)};
  return (second.empty() && knowledge_.basic.contains({first.label, both})) ||
         (first.empty() && knowledge_.basic.contains({second.label, both}));
}

// Probes each of two neighbours while the other is filled. Only an empty neighbour can hide
// anything from the probes of a single hole.
bool Family::refuted_together(const Hole& first, const Hole& second) {
  const std::array<Hole, 2> holes{first, second};
  ProbedPair& state = pairs_[{first.begin, first.end, second.end, first.label, second.label}];
  for (std::size_t varied = 0; varied < 2; ++varied) {
    const Hole& other = holes[1 - varied];
    const std::vector<Word>& probes = knowledge_.probes[holes[varied].label];
    while (other.empty() && !state.refuted && state.probes[varied] < probes.size()) {
      std::array<Form, 2> fillers;
      fillers[varied] = probes[state.probes[varied]++];
      fillers[1 - varied] = *knowledge_.first_filled_probe(other.label);
      const Word word = fill(holes, fillers);
      if (!session_.member(left(), word)) {
        state.refuted = true;
        trace_refuted(session_, rule(holes), knowledge_.signature.nonterminals, word);
      }
    }
  }
  return state.refuted;
}

// The first of two neighbours that cannot stand together.
std::optional<std::size_t> Family::find_clash(const Cut& cut) {
  for (std::size_t i = 0; i + 1 < cut.size(); ++i) {
    const Hole& first = cut[i];
    const Hole& second = cut[i + 1];
    if (first.end == second.begin && (first.empty() || second.empty()) &&
        (absorbed(first, second) || refuted_together(first, second))) {
      return i;
    }
  }
  return std::nullopt;
}

// A hole over the whole word does not count: it would derive the word from itself.
bool Family::extendable(const Cut& cut) {
  if (cut.size() >= knowledge_.signature.k) {
    return false;
  }
  for (std::size_t place = 0; place <= cut.size(); ++place) {
    const std::size_t begin = place == 0 ? 0 : cut[place - 1].end;
    const std::size_t end = place == cut.size() ? pair_.word.size() : cut[place].begin;
    for (const auto& [hole, probes] : holes_) {
      if (hole.begin < begin || hole.end > end || whole(hole) || !usable(hole) ||
          (hole.empty() && !takes_empty_hole(cut))) {
        continue;
      }
      Cut larger = cut;
      larger.push_back(hole);
      std::ranges::rotate(larger | std::views::drop(place), larger.end() - 1);
      if (!find_clash(larger) && !find_ban(larger)) {
        return true;
      }
    }
  }
  return false;
}

std::vector<PlainRule> Family::basic_rules() {
  std::vector<PlainRule> rules;
  const Hole self{0, pair_.word.size(), left()};
  for (const auto& [hole, probes] : holes_) {
    Cut cut;
    if (whole(hole) && hole != self) {
      cut = {hole};
    } else if (hole.end == 0) {
      cut = {hole, self};
    } else if (hole.begin == self.end) {
      cut = {self, hole};
    }
    if (!cut.empty() && cut.size() <= knowledge_.signature.k && usable(hole) && !find_ban(cut) &&
        (cut.size() == 1 || !refuted_together(cut[0], cut[1]))) {
      rules.push_back(rule(cut));
    }
  }
  return rules;
}

// The holes of a slot with the highest labels; if given, only among those below `above` and those
// whose meaning lacks a word.
std::vector<Hole> Family::highest(const Slot& slot, const Hole* above, const Word* lacking) {
  Slot eligible;
  std::ranges::copy_if(slot, std::back_inserter(eligible), [&](const Hole& hole) {
    return (above == nullptr || knowledge_.below[above->label][hole.label]) &&
           (lacking == nullptr || !session_.member(hole.label, *lacking));
  });
  std::vector<Hole> result;
  std::ranges::copy_if(eligible, std::back_inserter(result), [&](const Hole& hole) {
    return std::ranges::none_of(
        eligible, [&](const Hole& other) { return knowledge_.below[other.label][hole.label]; });
  });
  return result;
}

std::vector<Family::Cut> Family::highest_cuts(const std::vector<const Slot*>& shape) {
  std::vector<Cut> cuts{{}};
  for (const Slot* slot : shape) {
    std::vector<Cut> longer;
    for (const Hole& hole : highest(*slot, nullptr, nullptr)) {
      for (const Cut& cut : cuts) {
        longer.emplace_back(cut).push_back(hole);
      }
      session_.require_rules_within_limit(longer.size());
    }
    cuts = std::move(longer);
  }
  return cuts;
}

bool Family::too_many_cuts() const {
  return cuts_visited_ > max_cuts_with_empty_holes && max_empty_holes_ > 0 &&
         !knowledge_.signature.all_empty_holes;
}

// Searches the labellings of the spans from the highest down. False if all of them clash, as then
// do those of every longer shape.
bool Family::list_shape(const std::vector<const Slot*>& shape, std::vector<PlainRule>& listed) {
  std::vector<Cut> open = highest_cuts(shape);
  std::set<Cut> seen;
  const auto lower = [&](Cut cut, std::size_t index, const Word* lacking) {
    for (const Hole& hole : highest(*shape[index], &cut[index], lacking)) {
      cut[index] = hole;
      if (seen.insert(cut).second) {
        open.push_back(cut);
      }
    }
  };
  bool viable = false;
  while (!open.empty() && !too_many_cuts()) {
    const Cut cut = std::move(open.back());
    open.pop_back();
    session_.spend(pair_.word.size() + holes_.size());
    session_.require_rules_within_limit(++cuts_visited_);
    if (const auto clash = find_clash(cut)) {
      lower(cut, *clash, nullptr);
      lower(cut, *clash + 1, nullptr);
      continue;
    }
    viable = true;
    if (const std::optional<Fillers> ban = find_ban(cut)) {
      for (std::size_t index = 0; index < cut.size(); ++index) {
        lower(cut, index, &(*ban)[index]);
      }
    } else if (!extendable(cut)) {
      listed.push_back(rule(cut));
    }
  }
  return viable;
}

void Family::list_shapes(std::span<const Slot> slots, std::vector<const Slot*>& shape,
                         std::vector<PlainRule>& listed) {
  if (!list_shape(shape, listed) || shape.size() == knowledge_.signature.k) {
    return;
  }
  Cut spans;
  for (const Slot* slot : shape) {
    spans.push_back(slot->front());
  }
  const std::size_t position = spans.empty() ? 0 : spans.back().end;
  for (const Slot& slot : slots) {
    if (slot[0].begin >= position && (!slot[0].empty() || takes_empty_hole(spans)) &&
        !too_many_cuts()) {
      shape.push_back(&slot);
      list_shapes(slots, shape, listed);
      shape.pop_back();
    }
  }
}

std::vector<PlainRule> Family::general_rules() {
  std::vector<Slot> slots;
  for (const auto& [hole, probes] : holes_) {
    if (!usable(hole)) {
      continue;
    }
    if (slots.empty() || slots.back()[0].begin != hole.begin || slots.back()[0].end != hole.end) {
      slots.emplace_back();
    }
    slots.back().push_back(hole);
  }
  for (;; max_empty_holes_ = max_empty_holes_ > 1 ? 1 : 0) {
    cuts_visited_ = 0;
    std::vector<const Slot*> shape;
    std::vector<PlainRule> listed;
    list_shapes(slots, shape, listed);
    if (!too_many_cuts()) {
      return listed;
    }
  }
}

}  // namespace gramlearn::exact
