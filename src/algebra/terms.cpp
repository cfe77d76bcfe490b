#include "algebra/terms.hpp"

#include <algorithm>
#include <utility>

#include "gramlearn/formats.hpp"

namespace gramlearn {

Terms::Terms() {
  compound(Kind::sequence, {});
  compound(Kind::choice, {});
}

Term Terms::add(Node node) {
  nodes_.push_back(std::move(node));
  return numbers_.emplace_back(static_cast<Term>(numbers_.size()));
}

Term Terms::add_leaf(Kind kind, std::uint32_t value, std::size_t size) {
  return add({.kind = kind,
              .value = value,
              .size = static_cast<std::int64_t>(size),
              .leaves = std::uint64_t{1} << (nodes_.size() * 0x9E3779B97F4A7C15U >> 58U)});
}

Term Terms::chars(const CharSet& chars) {
  const auto [entry, is_new] = chars_.try_emplace(chars);
  if (is_new) {
    leaves_.push_back(one_of(chars));
    entry->second = add_leaf(Kind::chars, leaves_.size() - 1, write_chars(chars).size());
  }
  return entry->second;
}

Term Terms::atom(const Expr& atom, std::size_t size) {
  const auto [entry, is_new] =
      atoms_.try_emplace({atom.rule, atom.text, atom.any_case, atom.chars});
  if (is_new) {
    leaves_.push_back(atom);
    entry->second = add_leaf(Kind::atom, leaves_.size() - 1, size);
  }
  return entry->second;
}

Term Terms::rule(RuleId rule, std::size_t name_size) {
  return add_leaf(Kind::rule, rule, name_size);
}

Term Terms::sequence(TermSpan parts) {
  TermList flat;
  for (const Term part : parts) {
    if (part == nothing) {
      return nothing;
    }
    flat.insert(flat.end(), items(part).begin(), items(part).end());
  }
  return flat.size() == 1 ? flat.front() : compound(Kind::sequence, std::move(flat));
}

Term Terms::choice(TermSpan parts) {
  TermList flat;
  TermList classes;
  for (const Term part : parts) {
    for (const Term alternative : alternatives(part)) {
      (is(alternative, Kind::chars) ? classes : flat).push_back(alternative);
    }
  }
  if (classes.size() > 1) {
    std::vector<CharSet::Range> ranges;
    for (const Term term : classes) {
      ranges.insert(ranges.end(), chars_of(term).ranges().begin(), chars_of(term).ranges().end());
    }
    classes = {chars(CharSet(std::move(ranges)))};
  }
  flat.insert(flat.end(), classes.begin(), classes.end());
  std::ranges::sort(flat);
  flat.erase(std::ranges::unique(flat).begin(), flat.end());
  return flat.size() == 1 ? flat.front() : compound(Kind::choice, std::move(flat));
}

Term Terms::loop(Kind kind, Term part) { return compound(kind, {part}); }

Term Terms::group(Term opener, Term interior, Term closer) {
  return interior == nothing ? nothing : compound(Kind::group, {opener, interior, closer});
}

Term Terms::with_parts(Term like, TermSpan parts) {
  if (is(like, Kind::group)) {
    return group(parts[0], parts[1], parts[2]);
  }
  if (is(like, Kind::sequence)) {
    return sequence(parts);
  }
  return is(like, Kind::choice) ? choice(parts) : loop(nodes_[like].kind, parts.front());
}

bool Terms::ends_plus(TermSpan items, std::size_t at) const {
  if (!is(items[at], Kind::star)) {
    return false;
  }
  const TermSpan repeated = this->items(nodes_[items[at]].parts.front());
  return repeated.size() <= at &&
         std::ranges::equal(repeated, items.first(at).last(repeated.size()));
}

Term Terms::compound(Kind kind, TermList parts) {
  const auto [entry, is_new] = compounds_.try_emplace({kind, std::move(parts)});
  if (!is_new) {
    return entry->second;
  }
  Node node{.kind = kind, .parts = entry->first.second};
  std::size_t nullable_parts = 0;
  for (const Term part : node.parts) {
    node.depth = std::max(
        node.depth, nodes_[part].depth + (kind == Kind::sequence || kind == Kind::group ? 0 : 1));
    node.leaves |= nodes_[part].leaves;
    nullable_parts += nodes_[part].nullable ? 1 : 0;
  }
  node.nullable = kind == Kind::star ||
                  (kind == Kind::choice ? nullable_parts > 0 : nullable_parts == node.parts.size());
  node.size = written_size(node);
  return entry->second = add(std::move(node));
}

// The size of a choice includes its parentheses.
std::int64_t Terms::written_size(const Node& node) const {
  const auto with_mark = [&](Term part) {
    return nodes_[part].size + (is(part, Kind::sequence) ? 3 : 1);
  };
  if (node.kind == Kind::star || node.kind == Kind::plus) {
    return with_mark(node.parts.front());
  }
  if (node.kind == Kind::choice && node.parts.size() == 2 && node.parts.front() == empty) {
    return with_mark(node.parts.back());
  }
  std::int64_t size = -1;
  for (std::size_t at = 0; at < node.parts.size(); ++at) {
    const Node& part = nodes_[node.parts[at]];
    if (node.kind == Kind::choice) {
      size += node.parts[at] == empty ? 1 : part.size + 3;
    } else if (node.kind == Kind::sequence && ends_plus(node.parts, at)) {
      size += part.size - nodes_[part.parts.front()].size;
    } else {
      size += part.size + 1;
    }
  }
  return std::max<std::int64_t>(size, 0);
}

}  // namespace gramlearn
