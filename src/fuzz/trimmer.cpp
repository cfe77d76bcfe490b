#include "fuzz/trimmer.hpp"

#include <algorithm>
#include <utility>

namespace gramlearn {

Trimmer::Trimmer(const Specimen& specimen, Generator& generator)
    : text_(specimen.text), first_size_(text_.size()) {
  const auto phrase = [&](NodeId id) {
    const DerivationNode& node = specimen.nodes[id];
    return Phrase{id, id + node.size, node.begin, node.end};
  };
  // The fronts of a list would crowd all else out, and its elements are cut one by one anyway.
  std::vector<bool> is_list_front(specimen.nodes.size());
  for (const std::vector<Nesting>& group : specimen.nesting_groups) {
    for (const auto [outer, inner] : group) {
      cuts_.push_back({phrase(outer), phrase(inner)});
      is_list_front[inner] = inner == outer + 1 && phrase(inner).begin == phrase(outer).begin;
    }
  }
  for (NodeId id = 0; id < specimen.nodes.size(); ++id) {
    const Symbol symbol = specimen.nodes[id].symbol;
    const std::size_t min_bytes = generator.min_bytes(symbol).value();
    const bool repeats_parent = id > 0 &&
                                specimen.nodes[id - 1].size == specimen.nodes[id].size + 1 &&
                                phrase(id - 1).length() == phrase(id).length() &&
                                generator.min_bytes(specimen.nodes[id - 1].symbol) == min_bytes;
    if (min_bytes < phrase(id).length() && !is_list_front[id] && !repeats_parent) {
      cuts_.push_back({phrase(id)});
      generator.append(symbol, min_bytes, cuts_.back().shortest);
    }
  }
  std::ranges::stable_sort(cuts_, {},
                           [](const Cut& cut) { return cut.outer.length() - cut.new_length(); });
  if (cuts_.size() > max_cuts) {
    cuts_.erase(cuts_.begin(), cuts_.end() - max_cuts);
  }
}

std::optional<std::string_view> Trimmer::next() {
  if (cuts_.empty()) {
    offered_.reset();
    return std::nullopt;
  }
  offered_ = std::move(cuts_.back());
  const Cut& cut = *offered_;
  cuts_.pop_back();
  offer_.assign(text_, 0, cut.outer.begin);
  if (cut.inner) {
    offer_.append(text_, cut.inner->begin, cut.inner->length());
  }
  offer_.append(cut.shortest).append(text_, cut.outer.end);
  return offer_;
}

void Trimmer::keep() {
  if (!offered_) {
    return;
  }
  const Cut kept = *std::exchange(offered_, std::nullopt);
  text_ = offer_;
  std::erase_if(cuts_, [&](const Cut& cut) {
    return kept.removes(cut.outer) || (cut.inner && kept.removes(*cut.inner));
  });
  const auto move_along = [&](Phrase& phrase) {
    phrase.begin = kept.moved(phrase.begin);
    phrase.end = kept.moved(phrase.end);
  };
  for (Cut& cut : cuts_) {
    move_along(cut.outer);
    if (cut.inner) {
      move_along(*cut.inner);
    }
  }
  std::erase_if(cuts_, [](const Cut& cut) { return cut.new_length() >= cut.outer.length(); });
}

bool Trimmer::Cut::removes(const Phrase& phrase) const {
  const NodeId node = phrase.first_node;
  return node != outer.first_node && outer.holds(node) && !(inner && inner->holds(node));
}

// For the ends of the phrases that stay.
std::uint32_t Trimmer::Cut::moved(std::uint32_t offset) const {
  if (offset >= outer.end) {
    return offset - static_cast<std::uint32_t>(outer.length() - new_length());
  }
  return offset <= outer.begin ? offset : offset - (inner.value().begin - outer.begin);
}

}  // namespace gramlearn
