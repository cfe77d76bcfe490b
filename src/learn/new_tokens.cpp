#include "learn/new_tokens.hpp"

#include <map>
#include <optional>
#include <set>

#include "gramlearn/text.hpp"
#include "learn/lexicon/scanner.hpp"
#include "learn/structure/absorb.hpp"

namespace gramlearn::learning {
namespace {

constexpr std::size_t max_operator_places = 6;
constexpr std::size_t max_keyword_places = 48;

// A sentence with a hole where an edge reads a token.
struct Place {
  Token token;
  std::size_t alternatives;
  Sentence before;
  Sentence after;
};

Place place_on(const Network& network, EdgeId id, Token token) {
  const Edge& edge = network.edge(id);
  const State& state = network.state(edge.from);
  const Context& context = network.nonterminal(state.owner).contexts.front();
  // An operator is followed by its operand; a terminator is not.
  const std::size_t alternatives =
      2 * edge.label.tokens.size() + (network.distance(edge.to) > 0 ? 1 : 0);
  return {token, alternatives, context.left + state.access,
          network.shortest(edge.to) + context.right};
}

// The token joins the class of the one whose place it fits, and each edge of that one where it fits
// too.
void adopt(Token token, const Place& place, Study& study, const Lexicon& lexicon) {
  Network& network = study.network;
  study.classes.grow(lexicon.size());
  study.classes.join_class(token, study.classes.leader(place.token));
  if (lexicon[token].is_open()) study.open_tokens += token;
  std::vector<EdgeId> edges = network.live_edges();
  std::erase_if(edges, [&](EdgeId id) {
    return !network.edge(id).reads(place.token) || !network.usable(id);
  });
  std::vector<Question> questions;
  for (const EdgeId id : edges) {
    questions.push_back(
        study.question(network.edge(id).from, token + network.shortest(network.edge(id).to)));
  }
  const std::vector<bool> answers = study.means(questions);
  for (std::size_t at = 0; at < edges.size(); ++at) {
    if (answers[at])
      network.add_edge(network.edge(edges[at]).from, {.tokens = {token}},
                       network.edge(edges[at]).to);
  }
  const Sentence sentence = join(place.before, token, place.after);
  if (study.valid(sentence)) add_example(study, {.phrase = sentence});
}

// For each class of fixed tokens that `wanted` selects, the edge that reads the most tokens.
std::vector<Place> places_of(const Study& study, const Lexicon& lexicon, bool (*wanted)(char32_t),
                             std::size_t limit) {
  const Network& network = study.network;
  std::map<Token, Place> best;
  for (const EdgeId id : network.live_edges()) {
    const Edge& edge = network.edge(id);
    const Sentence& tokens = edge.label.tokens;
    const auto token = std::ranges::find_if(tokens, [&](Token at) {
      return lexicon[at].kind == TokenKind::literal && wanted(lexicon[at].text()[0]) &&
             study.classes.bracket(at) == 0;
    });
    if (token == tokens.end()) continue;
    Place place = place_on(network, id, *token);
    // What shares an edge by accident says less than what shares a class.
    place.alternatives += 4 * study.classes.members(*token).size();
    const auto [found, fresh] = best.try_emplace(study.classes.leader(*token), place);
    if (found->second.alternatives < place.alternatives) found->second = std::move(place);
  }
  std::vector<Place> places;
  for (auto& entry : best) places.push_back(std::move(entry.second));
  std::ranges::stable_sort(places, std::greater{}, &Place::alternatives);
  places.resize(std::min(places.size(), limit));
  return places;
}

Text written(const Lexicon& lexicon, const Place& place, const Text& candidate) {
  std::vector<Text> spellings = lexicon.spell(join(place.before, place.token, place.after));
  spellings[place.before.size()] = candidate;
  return lexicon.write(spellings);
}

// Makes a token of each candidate that fits in some place, in the class of the token that it
// replaces.
void adopt_fitting(const std::vector<Text>& candidates, const std::vector<Place>& places,
                   Study& study, Lexicon& lexicon, Questioner& questioner) {
  std::vector<const Place*> found(candidates.size());
  questioner.concurrently(candidates.size(), [&](std::size_t at) {
    const Text& candidate = candidates[at];
    for (const Place& place : places) {
      const auto parts = [&](std::size_t cut) {
        return questioner.accepts(written(lexicon, place, spliced(candidate, cut, cut, U" ")));
      };
      if (!questioner.accepts(written(lexicon, place, candidate))) continue;
      const bool operators = is_punctuation(candidate[0]) && candidate.size() > 1;
      if (operators && (parts(1) || parts(candidate.size() - 1))) continue;
      // Some parsers stop reading, and then anything fits.
      if (!questioner.accepts(written(lexicon, place, candidate + U" ) ] " + candidate)))
        found[at] = &place;
      return;
    }
  });
  for (std::size_t at = 0; at < candidates.size(); ++at) {
    if (found[at] == nullptr) continue;
    const Token token = lexicon.literal(candidates[at]);
    lexicon[token].any_case = lexicon[found[at]->token].any_case && is_letter(candidates[at][0]);
    adopt(token, *found[at], study, lexicon);
  }
}

}  // namespace

void try_unseen_operators(Study& study, Lexicon& lexicon, Questioner& questioner) {
  if (!lexicon.layout.free) return;
  const auto try_all = [&](std::vector<Text> candidates) {
    std::erase_if(candidates, [&](const Text& text) {
      return lexicon.has_literal(text) ||
             std::ranges::any_of(lexicon.layout.comments, [&](const Comment& comment) {
               return text.starts_with(comment.open);
             });
    });
    adopt_fitting(candidates, places_of(study, lexicon, is_punctuation, max_operator_places), study,
                  lexicon, questioner);
  };
  const TextView signs = U"!#%&*+-./:;<=>?@^|~";
  std::vector<Text> singles;
  for (const char32_t sign : signs) singles.push_back({sign});
  try_all(singles);
  // A language with no arithmetic or comparison has no compound operators either.
  if (std::ranges::count_if(TextView(U"*+-<=>"),
                            [&](char32_t sign) { return lexicon.has_literal({sign}); }) < 2)
    return;
  std::vector<Text> pairs{U"<>", U"->", U"=>"};
  for (const char32_t sign : signs) {
    if (!among(sign, U"#;@=")) pairs.push_back({sign, '='});
    if (!among(sign, U"#;@!%^~")) pairs.push_back({sign, sign});
  }
  try_all(pairs);
  std::vector<Text> triples;
  for (const char32_t sign : signs) {
    if (lexicon.has_literal({sign, sign}) && among(sign, U"<>*/."))
      triples.push_back({sign, sign, sign == '.' ? sign : '='});
  }
  try_all(triples);
}

void try_unseen_quotes(Study& study, Lexicon& lexicon, Questioner& questioner) {
  const Network& network = study.network;
  std::optional<Place> place;
  std::set<Text> known;
  for (const EdgeId id : network.live_edges()) {
    for (const Token token : network.edge(id).label.tokens) {
      if (lexicon[token].kind != TokenKind::string) continue;
      known.insert(lexicon[token].prefix);
      const Place here = place_on(network, id, token);
      if (!place || place->alternatives < here.alternatives) place = here;
    }
  }
  for (const Quote& quote : quote_guesses) {
    if (!place || known.contains(Text(quote.open)) ||
        (quote.needs_free_layout && !lexicon.layout.free))
      continue;
    const Text text = written(lexicon, *place, Text(1, 0));
    const Slot slot{text.substr(0, text.find(char32_t{0})),
                    text.substr(text.find(char32_t{0}) + 1)};
    const Text spelling = concat(quote.open, U"q", quote.close);
    // A doubled quote may be just two empty strings around another, which would not take a lone
    // one.
    const Text content = quote.open.size() > 2 ? concat(U"q", quote.open[0], U"q") : U",";
    if (!questioner.accepts(slot.around(spelling)) ||
        !questioner.accepts(slot.around(concat(quote.open, content, quote.close))))
      continue;
    adopt(lexicon.add({.kind = TokenKind::string,
                       .spellings = {spelling},
                       .prefix = Text(quote.open),
                       .suffix = Text(quote.close),
                       .slot = slot,
                       .seen = {spelling}}),
          *place, study, lexicon);
  }
}

void try_unseen_brackets(Study& study, Lexicon& lexicon, Questioner& questioner) {
  const Network& network = study.network;
  for (const TextView pair : {U"()", U"[]", U"{}"}) {
    if (!lexicon.layout.free || lexicon.has_literal({pair[0]}) || lexicon.has_literal({pair[1]}))
      continue;
    const Token open = lexicon.literal({pair[0]});
    const Token close = lexicon.literal({pair[1]});
    std::vector<Sentence> sentences;
    for (const EdgeId id : network.live_edges()) {
      const Edge& edge = network.edge(id);
      Sentence text = network.usable(id) ? network.shortest_through(id) : Sentence{};
      if (!edge.label.is_call() || text.empty() ||
          !study.classes.opens(network.state(edge.from).access))
        continue;
      const std::size_t end = study.classes.balanced_ends(text).back();
      if (end == text.size() || sentences.size() == max_keyword_places) continue;
      text[end] = close;
      Question question = study.question(edge.from, text);
      question.phrase[network.state(edge.from).access.size() - 1] = open;
      sentences.push_back(study.sentence(question));
    }
    study.classes.grow(lexicon.size());
    study.classes.set_bracket(open, bracket_kind(pair[0]));
    study.classes.set_bracket(close, bracket_kind(pair[1]));
    const std::vector<bool> answers = study.valid(sentences);
    for (std::size_t at = 0; at < sentences.size(); ++at) {
      Sentence crossed = sentences[at];
      // If another opener may follow, these are quotes.
      crossed.insert(crossed.find(open), 1, open);
      if (answers[at] && !questioner.accepts(lexicon.write(crossed)))
        add_example(study, {.phrase = sentences[at]});
    }
  }
}

void try_names_as_keywords(Study& study, Lexicon& lexicon, Questioner& questioner) {
  constexpr std::size_t max_words = 100;
  if (lexicon.size() == 0 || lexicon[study.name].kind != TokenKind::word ||
      study.soft_keywords.empty())
    return;
  const TokenType& name = lexicon[study.name];
  std::vector<Text> words;
  std::ranges::copy_if(name.seen, std::back_inserter(words), [&](const Text& word) {
    return words.size() < max_words && word.size() > 1 && std::ranges::all_of(word, is_lower) &&
           !lexicon.has_literal(word);
  });
  std::vector<Place> places = places_of(study, lexicon, is_word, 2);
  std::erase_if(places, [&](const Place& place) {
    return questioner.accepts(written(lexicon, place, name.text()));
  });
  adopt_fitting(words, places, study, lexicon, questioner);
}

std::vector<std::string> words_in_prose(std::span<const Text> seeds, const Lexicon& lexicon) {
  constexpr std::size_t max_words = 300;
  std::set<Text> known;
  for (Token token = 0; token < lexicon.size(); ++token) {
    if (lexicon[token].kind == TokenKind::word)
      known.insert(lexicon[token].seen.begin(), lexicon[token].seen.end());
  }
  std::vector<std::string> words;
  for (const Text& seed :
       lexicon.layout.free&& lexicon.has_reserved_words() ? seeds : std::span<const Text>{}) {
    for (auto begin = seed.begin(); begin != seed.end() && words.size() < max_words;) {
      begin = std::find_if(begin, seed.end(), is_letter);
      const auto end = std::find_if_not(begin, seed.end(), is_letter);
      const Text word(std::exchange(begin, end), end);
      if (word.size() > 1 && std::ranges::all_of(word, is_lower) && known.insert(word).second)
        words.push_back(encode(word));
    }
  }
  return words;
}

void try_words(std::span<const std::string> words, Study& study, Lexicon& lexicon,
               Questioner& questioner) {
  std::vector<Text> candidates;
  Token name = 0;
  while (name < lexicon.size() &&
         (lexicon[name].kind != TokenKind::word || !lexicon[name].prefix.empty()))
    ++name;
  const bool has_names = name < lexicon.size() && lexicon[name].spelled_like == none;
  for (const std::string& word : words) {
    const Text text = has_names && lexicon[name].any_case ? lowered(decode(word)) : decode(word);
    if (!text.empty() && !lexicon.has_literal(text)) candidates.push_back(text);
  }
  std::ranges::sort(candidates);
  candidates.erase(std::unique(candidates.begin(), candidates.end()), candidates.end());
  if (has_names) {
    std::vector<Text> as_names;
    for (const Text& text : candidates) as_names.push_back(lexicon[name].slot.around(text));
    const std::vector<bool> answers = questioner.accepts(as_names);
    std::size_t at = 0;
    std::erase_if(candidates, [&](const Text&) { return answers[at++]; });
    lexicon[name].reserved.insert(lexicon[name].reserved.end(), candidates.begin(),
                                  candidates.end());
  }
  std::vector<Text> signs;
  std::ranges::copy_if(candidates, std::back_inserter(signs),
                       [](const Text& text) { return !is_word(text[0]); });
  std::erase_if(candidates, [](const Text& text) { return !is_word(text[0]); });
  adopt_fitting(candidates, places_of(study, lexicon, is_word, max_keyword_places), study, lexicon,
                questioner);
  adopt_fitting(signs, places_of(study, lexicon, is_punctuation, max_keyword_places), study,
                lexicon, questioner);
}

}  // namespace gramlearn::learning
