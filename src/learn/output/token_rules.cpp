#include "learn/output/token_rules.hpp"

#include "gramlearn/text.hpp"

namespace gramlearn::learning {
namespace {

std::string name_of(const TokenType& type) {
  if (type.kind == TokenKind::number) return "number";
  if (type.kind == TokenKind::space) return "space";
  if (type.kind == TokenKind::word)
    return type.prefix.empty() && type.suffix.empty() ? "name" : "marked_name";
  if (type.prefix == U"'") return "single_quoted";
  if (type.prefix == U"/") return "slashed";
  return type.prefix == U"\"" ? "string"
                              : (is_word(type.prefix[0]) ? "prefixed_string" : "long_string");
}

Expr in_any_case(const Text& word) {
  std::vector<Expr> letters;
  for (const char32_t code : word)
    letters.push_back(one_of(CharSet(code) | CharSet(other_case(code))));
  return sequence(std::move(letters));
}

// Where the characters lead from any of the states; each character appears once.
std::map<std::vector<StateId>, CharSet> moves_from(const SpellingModel& spelling,
                                                   const std::vector<StateId>& states) {
  std::map<std::vector<StateId>, CharSet> moves;
  for (const StateId state : states) {
    for (const EdgeId id : spelling.network.state(state).out) {
      const Edge& edge = spelling.network.edge(id);
      CharSet fresh = spelling.alphabet.char_set(edge.label.tokens);
      for (auto& [targets, chars] : std::exchange(moves, {})) {
        std::vector<StateId> more = targets;
        if (!std::ranges::binary_search(more, edge.to))
          more.insert(std::ranges::lower_bound(more, edge.to), edge.to);
        const CharSet both = chars & fresh;
        if (!both.empty()) moves[more] |= both;
        if (both != chars) moves[targets] |= chars - both;
        fresh = fresh - both;
      }
      if (!fresh.empty()) moves[{edge.to}] |= fresh;
    }
  }
  return moves;
}

}  // namespace

Expr TokenRules::named(const std::string& name, std::function<Expr()> body) {
  return book_.once(named_, name, name, std::move(body));
}

Expr TokenRules::any_of(Span tokens) {
  std::vector<Expr> options;
  if (CharSet chars = model_.lexicon.char_set(tokens); !chars.empty())
    options.push_back(one_of(std::move(chars)));
  for (const Token id : tokens) {
    if (model_.lexicon[id].kind != TokenKind::character) options.push_back(token(id));
  }
  return choice(std::move(options));
}

Expr TokenRules::token(Token id) {
  const TokenType& type = model_.lexicon[id];
  if (type.spelled_like != none) return token(static_cast<Token>(type.spelled_like));
  if (type.is_open())
    return book_.once(tokens_, id, name_of(type), [this, id] { return spelling(id); });
  if (type.kind == TokenKind::line_end) {
    return named("newline", [this] {
      const Expr carriage = model_.lexicon.layout.crlf ? zero_or_one(literal(U"\r")) : sequence({});
      return sequence({choice({line_comment(), sequence({})}), carriage, literal(U"\n")});
    });
  }
  if (!type.any_case) return literal(type.text());
  const bool plain = std::ranges::all_of(type.text(), is_letter);
  Text upper = type.text();
  std::ranges::transform(upper, upper.begin(), other_case);
  return book_.once(tokens_, id, plain ? encode(upper) : "",
                    [&type] { return in_any_case(type.text()); });
}

Expr TokenRules::spelling(Token id) {
  const auto found = model_.spellings.find(id);
  if (found != model_.spellings.end())
    return spelled_from(id, {found->second.network.start()}, {}, true);
  std::vector<Expr> options;
  for (const Text& text : model_.lexicon[id].seen) options.push_back(literal(text));
  return choice(std::move(options));
}

// The automaton's sentences from the states on, less the keywords that begin with `prefix`.
Expr TokenRules::spelled_from(Token id, const std::vector<StateId>& states, const Text& prefix,
                              bool in_keyword) {
  return book_.once(spelling_states_, std::tuple(id, states, prefix, in_keyword), "", [=, this] {
    const SpellingModel& spelling = model_.spellings.at(id);
    const TokenType& type = model_.lexicon[id];
    bool final =
        std::ranges::any_of(states, [&](StateId at) { return spelling.network.state(at).final; });
    std::map<char32_t, CharSet> onward;
    CharSet keyword_chars;
    for (const Text& reserved : type.reserved) {
      const Text word = type.any_case ? lowered(reserved) : reserved;
      if (!in_keyword || !word.starts_with(prefix)) continue;
      final = final && word != prefix;
      if (word == prefix) continue;
      const char32_t next = word[prefix.size()];
      onward[next] = CharSet(next) | CharSet(type.any_case ? other_case(next) : next);
      keyword_chars |= onward[next];
    }
    std::vector<Expr> options;
    for (const auto& [targets, chars] : moves_from(spelling, states)) {
      if (const CharSet plain = chars - keyword_chars; !plain.empty()) {
        options.push_back(sequence({one_of(plain), spelled_from(id, targets, {}, false)}));
      }
      for (const auto& [next, cases] : onward) {
        if (const CharSet both = chars & cases; !both.empty()) {
          options.push_back(
              sequence({one_of(both), spelled_from(id, targets, prefix + next, true)}));
        }
      }
    }
    if (final) options.push_back(sequence({}));
    return choice(std::move(options));
  });
}

Expr TokenRules::line_comment() {
  const std::vector<Comment>& comments = model_.lexicon.layout.comments;
  if (std::ranges::count(comments, Text{}, &Comment::close) == 0) return choice({});
  return named("line_comment", [&comments] {
    std::vector<Expr> options;
    for (const Comment& comment : comments) {
      if (!comment.close.empty()) continue;
      const Expr rest = zero_or_more(one_of(comment.body));
      const Expr first = one_of(comment.body - comment.never_first);
      options.push_back(
          sequence({literal(comment.open),
                    comment.never_first.empty() ? rest : zero_or_one(sequence({first, rest}))}));
    }
    return choice(std::move(options));
  });
}

// The rest of a comment, after `matched` characters of its closer.
Expr TokenRules::block_comment(const Comment& comment, std::size_t matched) {
  if (matched == comment.close.size()) return sequence({});
  return book_.once(
      comment_states_, std::pair(comment.open, matched), "", [this, &comment, matched] {
        std::vector<Expr> options;
        CharSet others = comment.body;
        for (const char32_t code : std::set(comment.close.begin(), comment.close.end())) {
          Text read = comment.close.substr(0, matched) + code;
          while (!comment.close.starts_with(read)) read.erase(0, 1);
          if (read.empty()) continue;
          others = others - CharSet(code);
          options.push_back(sequence({literal({code}), block_comment(comment, read.size())}));
        }
        options.push_back(sequence({one_of(others), block_comment(comment, 0)}));
        return choice(std::move(options));
      });
}

Expr TokenRules::comment() {
  const Layout& layout = model_.lexicon.layout;
  std::vector<Expr> options;
  if (!layout.lines_matter()) {
    const Expr carriage = layout.blanks.contains('\r') ? zero_or_one(literal(U"\r")) : sequence({});
    const bool holds_carriage = std::ranges::all_of(
        layout.comments, [](const Comment& at) { return at.body.contains('\r'); });
    options.push_back(
        sequence({line_comment(), holds_carriage ? sequence({}) : carriage, literal(U"\n")}));
  }
  for (const Comment& block : layout.comments) {
    if (block.close.empty()) continue;
    options.push_back(book_.once(
        comment_states_, std::pair(block.open, block.close.size()), "block_comment",
        [this, &block] {
          const Expr first = one_of(block.body - block.never_first - CharSet(block.close.front()));
          const Expr guarded =
              choice({literal(block.close), sequence({first, block_comment(block, 0)})});
          return sequence(
              {literal(block.open), block.never_first.empty() ? block_comment(block, 0) : guarded});
        }));
  }
  return choice(std::move(options));
}

Expr TokenRules::blank() {
  const Layout& layout = model_.lexicon.layout;
  return layout.continuation ? choice({one_of(layout.blanks), literal(U"\\\n")})
                             : one_of(layout.blanks);
}

Expr TokenRules::gap(bool required, bool blank_first) {
  if (!model_.lexicon.layout.free) return sequence({});
  Expr any = named("ws", [this] { return zero_or_more(choice({blank(), comment()})); });
  if (blank_first) {
    const Expr spaced = named("blank", [this, any] { return sequence({blank(), any}); });
    return required ? spaced : zero_or_one(spaced);
  }
  return required ? named("sep",
                          [this, any] {
                            return sequence({choice({blank(), comment()}), any});
                          })
                  : any;
}

Expr TokenRules::last_comment() {
  return model_.lexicon.layout.comment_at_end ? zero_or_one(line_comment()) : sequence({});
}

}  // namespace gramlearn::learning
