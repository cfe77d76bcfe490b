#include "learn/output/spacing.hpp"

#include "gramlearn/text.hpp"

namespace gramlearn::learning {
namespace {

CharSet word_characters() {
  return CharSet('a', 'z') | CharSet('A', 'Z') | CharSet('0', '9') | CharSet('_') |
         CharSet(0x80, max_code_point);
}

// The edges of a token's spellings.
struct Outline {
  CharSet first;
  CharSet onward;  // what would make a longer token, or a comment, of it
  Text fixed;      // for a fixed token
  Text prefix;     // that all spellings share
};

CharSet read_at(const SpellingModel& spelling, StateId state) {
  CharSet set;
  for (const EdgeId id : spelling.network.state(state).out) {
    set |= spelling.alphabet.char_set(spelling.network.edge(id).label.tokens);
  }
  return set;
}

Outline outline_of(const Model& model, Token token) {
  const TokenType& own = model.lexicon[token];
  if (own.spelled_like != none) return outline_of(model, static_cast<Token>(own.spelled_like));
  Outline outline{.first = CharSet(own.text().front()),
                  .prefix = own.is_open() ? own.prefix : own.text()};
  if (!own.is_open()) outline.fixed = own.text();
  if (own.any_case) outline.first |= CharSet(other_case(own.text().front()));
  if (is_word(own.text().back())) outline.onward = word_characters();
  for (const Text& text : own.seen) outline.first |= CharSet(text.front());
  if (const auto found = model.spellings.find(token); found != model.spellings.end()) {
    const SpellingModel& spelling = found->second;
    outline.first |= read_at(spelling, spelling.network.start());
    for (const StateId id : spelling.network.live_states()) {
      if (spelling.network.state(id).final) outline.onward |= read_at(spelling, id);
    }
  }
  return outline;
}

// What extends the text towards one of the longer beginnings.
CharSet continuations(const Text& text, const std::vector<Text>& beginnings) {
  CharSet set;
  for (const Text& longer : beginnings) {
    if (longer.size() > text.size() && longer.starts_with(text))
      set |= CharSet(longer[text.size()]);
  }
  return set;
}

}  // namespace

Spacing::Spacing(const Model& model)
    : tokens_(model.lexicon.size()),
      fuses_(std::size_t{tokens_} * tokens_),
      before_comment_(tokens_) {
  if (!model.lexicon.layout.free) return;
  std::vector<Outline> outlines;
  std::vector<Text> beginnings;
  CharSet comment_starts;
  CharSet number_starts;
  CharSet name_onward;
  for (Token token = 0; token < tokens_; ++token) {
    outlines.push_back(outline_of(model, token));
    beginnings.push_back(outlines.back().prefix);
    if (model.lexicon[token].kind == TokenKind::number) number_starts |= outlines.back().first;
    if (model.lexicon[token].kind == TokenKind::word) name_onward |= outlines.back().onward;
  }
  for (const Comment& comment : model.lexicon.layout.comments) {
    beginnings.push_back(comment.open);
    comment_starts |= CharSet(comment.open.front());
  }
  for (Token left = 0; left < tokens_; ++left) {
    Outline& outline = outlines[left];
    if (!outline.fixed.empty()) {
      outline.onward |= continuations(outline.fixed, beginnings);
      if (is_word(outline.fixed.back())) outline.onward |= name_onward;
      if (outline.fixed == U"." && number_starts.contains('.')) outline.onward |= CharSet('0', '9');
    }
    before_comment_[left] = !(outline.onward & comment_starts).empty();
    for (Token right = 0; right < tokens_; ++right) {
      const std::pair pair(left, right);
      fuses_[std::size_t{left} * tokens_ + right] =
          !model.contacts.seen.contains(pair) &&
          (model.contacts.refuted.contains(pair) ||
           (!model.contacts.tolerated.contains(pair) &&
            !(outline.onward & outlines[right].first).empty()));
    }
  }
}

}  // namespace gramlearn::learning
