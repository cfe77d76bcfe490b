#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <deque>
#include <map>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "gramlearn/grammar.hpp"

namespace gramlearn {

using Term = std::uint32_t;
using TermList = std::vector<Term>;
using TermSpan = std::span<const Term>;

// Expressions, each stored once, so that equal ones have equal numbers. Nothing is ever changed or
// moved, so references stay valid.
class Terms {
 public:
  // An option is a choice that holds `empty`. An atom is never split or joined to another: it is a
  // token, or a word among characters. A group is an opener, an interior and a closer.
  enum class Kind : std::uint8_t { chars, atom, rule, sequence, choice, star, plus, group };

  struct Node {
    Kind kind = Kind::sequence;
    std::uint32_t value = 0;   // the rule, or an index of a leaf
    TermList parts;            // sorted in a choice
    std::int64_t size = 0;     // about the bytes that it takes when written
    std::uint32_t depth = 0;   // of choices and loops inside one another
    std::uint64_t leaves = 0;  // a Bloom filter, to skip terms in a search
    bool nullable = false;     // without looking into rules
  };

  static constexpr Term empty = 0;    // the empty sequence
  static constexpr Term nothing = 1;  // the empty choice

  Terms();

  const Node& operator[](Term term) const { return nodes_[term]; }
  [[nodiscard]] bool is(Term term, Kind kind) const { return nodes_[term].kind == kind; }
  [[nodiscard]] const CharSet& chars_of(Term term) const { return leaf(term).chars; }
  [[nodiscard]] const Expr& leaf(Term term) const { return leaves_[nodes_[term].value]; }
  // A term as a list of items that follow one another, or of alternatives.
  [[nodiscard]] TermSpan items(Term term) const { return as_list(term, Kind::sequence); }
  [[nodiscard]] TermSpan alternatives(Term term) const { return as_list(term, Kind::choice); }
  [[nodiscard]] bool may_contain(Term whole, Term part) const {
    return (nodes_[part].leaves & ~nodes_[whole].leaves) == 0;
  }

  // These flatten, and a choice unites its character sets; they do nothing more.
  Term chars(const CharSet& chars);
  Term atom(const Expr& atom, std::size_t size);  // a literal, a reference, or a class with members
  Term rule(RuleId rule, std::size_t name_size);
  Term sequence(TermSpan parts);
  Term choice(TermSpan parts);
  Term loop(Kind kind, Term part);
  Term group(Term opener, Term interior, Term closer);
  // A term of the kind of `like`.
  Term with_parts(Term like, TermSpan parts);

  // Whether items[at] is x* and comes directly after x.
  [[nodiscard]] bool ends_plus(TermSpan items, std::size_t at) const;

 private:
  [[nodiscard]] TermSpan as_list(Term term, Kind kind) const {
    return is(term, kind) ? TermSpan(nodes_[term].parts) : TermSpan(&numbers_[term], 1);
  }
  Term add(Node node);
  Term add_leaf(Kind kind, std::uint32_t value, std::size_t size);
  Term compound(Kind kind, TermList parts);
  [[nodiscard]] std::int64_t written_size(const Node& node) const;

  std::deque<Node> nodes_;
  std::deque<Term> numbers_;  // numbers_[n] == n, for lists of one
  std::deque<Expr> leaves_;
  std::map<CharSet, Term> chars_;
  std::map<std::tuple<RuleId, std::u32string, bool, CharSet>, Term> atoms_;
  absl::flat_hash_map<std::pair<Kind, TermList>, Term> compounds_;
};

// `term` with `change` applied to its parts, and put together again by `make` if any differs.
template <typename Change, typename Make>
Term map_parts(const Terms& terms, Term term, Change change, Make make) {
  TermList parts = terms[term].parts;
  for (Term& part : parts) {
    part = change(part);
  }
  return parts == terms[term].parts ? term : make(parts);
}

template <typename Change>
Term map_parts(Terms& terms, Term term, Change change) {
  return map_parts(terms, term, change,
                   [&](const TermList& parts) { return terms.with_parts(term, parts); });
}

}  // namespace gramlearn
