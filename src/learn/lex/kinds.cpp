#include "learn/lex/kinds.hpp"

#include "learn/ask/sift.hpp"
#include "learn/lex/uses.hpp"
#include "learn/model/walk.hpp"

namespace gramlearn::learning {
namespace {

constexpr std::size_t group_size = 48;

// The share of the seeds' keywords that have the property.
template <class Property>
double share_of_keywords(const Lexicon& lexicon, const Property& property) {
  double keywords = 0;
  double having = 0;
  for (Token token = 0; token < lexicon.size(); ++token) {
    if (lexicon.alphabet[token].role != Traits::Role::keyword || lexicon.alphabet[token].prior < 1)
      continue;
    keywords += 1;
    having += property(token) ? 1 : 0;
  }
  return keywords == 0 ? 0 : having / keywords;
}

bool is_case_blind(const Lexicon& lexicon) {
  return share_of_keywords(lexicon, [&](Token token) { return lexicon[token].any_case; }) > 0.5;
}

// A valid sentence with places where only a name may stand.
struct NameList {
  Sentence sentence;
  std::vector<std::size_t> places;
};

NameList find_name_list(Study& study, Token name) {
  const Network& network = study.network;
  std::vector<Use> uses = uses_of(study, name, 24);
  // Some places, such as that of a member's name, take keywords too.
  Sentence keywords;
  for (const Move& move : network.live_moves()) {
    const Traits& traits = network.alphabet()[move.label.sample[0]];
    if (traits.role == Traits::Role::keyword && traits.also == none)
      add_once(keywords, move.label.sample[0]);
  }
  const auto is_lenient = [&](const Use& use) {
    return std::ranges::count_if(spread_of(keywords, 3), [&](Token word) {
             return study.valid(spliced(use.sentence, use.at, use.at + 1, {&word, 1}));
           }) > 1;
  };
  if (!std::ranges::all_of(uses, is_lenient)) std::erase_if(uses, is_lenient);
  for (const Use& use : uses) {
    const std::map<StateId, Sentence> ways = ways_to(network, {use.move.from});
    if (ways.contains(use.move.to) && ways.at(use.move.to).size() <= 12 &&
        use.rivals <= uses.front().rivals + 2) {
      const Sentence& way = ways.at(use.move.to);
      NameList list{use.sentence.substr(0, use.at + 1), {use.at}};
      while (list.places.size() < group_size) {
        list.sentence += way + name;
        list.places.push_back(list.sentence.size() - 1);
      }
      list.sentence += use.sentence.substr(use.at + 1);
      if (study.valid(list.sentence)) return list;
    }
  }
  if (uses.empty()) return {};
  // The whole sentence again and again, or else one name at a time.
  NameList list;
  while (list.places.size() < group_size) {
    list.places.push_back(list.sentence.size() + uses.front().at);
    list.sentence += uses.front().sentence;
  }
  return study.valid(list.sentence) ? list : NameList{uses.front().sentence, {uses.front().at}};
}

template <class Chosen>
void reassign(Reader& reader, Token from, Token to, const Chosen& chosen) {
  for (Pieces& seed : reader.seeds) {
    for (Piece& piece : seed) {
      if (piece.token == from && chosen(piece.text)) piece.token = to;
    }
  }
  std::erase_if(reader.lexicon.notes(from).seen, chosen);
}

}  // namespace

std::size_t count_keywords(const Lexicon& lexicon) {
  return std::ranges::count_if(lexicon.alphabet.tokens, [](const Traits& traits) {
    return traits.role == Traits::Role::keyword && traits.prior >= 1;
  });
}

void find_soft_keywords(Questioner& questioner, Reader& reader) {
  Lexicon& lexicon = reader.lexicon;
  const Token name = lexicon.name();
  // A number that one place demands is still a number elsewhere.
  for (Token token = 0; token < lexicon.size() && lexicon.free_layout; ++token) {
    const Text& text = lexicon[token].text;
    if (!text.empty() && std::ranges::all_of(text, is_digit))
      lexicon.alphabet.tokens[token].also = lexicon.number();
  }
  if (name == none || !lexicon.free_layout) return;
  // After a keyword, a name is most often being declared, and nothing else may stand there.
  std::map<std::pair<bool, Sentence>, Text> patterns;
  for (const Pieces& seed : reader.seeds) {
    const Sentence sentence = sentence_of(seed);
    for (std::size_t at = 0; at < sentence.size() && patterns.size() < 40; ++at) {
      const bool declared =
          at > 0 && lexicon.alphabet[sentence[at - 1]].role == Traits::Role::keyword;
      const std::pair key(!declared, sentence.substr(at - std::min<std::size_t>(at, 1), 3));
      if (sentence[at] == name && !patterns.contains(key))
        patterns[key] = lexicon.pattern(sentence, at);
    }
  }
  std::vector<Text> places;
  for (const auto& [key, pattern] : patterns) places.push_back(pattern);
  if (places.empty()) return;
  for (Token token = 0; token < lexicon.size(); ++token) {
    if (lexicon[token].kind != TokenType::Kind::literal || !is_plain_word(lexicon[token].text))
      continue;
    const auto takes = [&](const Text& place) {
      return questioner.accepts(filled(place, lexicon[token].text));
    };
    const bool first = takes(places.front());
    if (first == takes(places[places.size() / 2]) ? first : takes(places.back())) {
      lexicon.alphabet.tokens[token].also = name;
    }
  }
}

void find_reserved_words(Questioner& questioner, Reader& reader, Study& study,
                         std::span<const Text> candidates) {
  Lexicon& lexicon = reader.lexicon;
  const Token name = lexicon.name();
  if (name == none || !lexicon.free_layout) return;
  const NameList list = find_name_list(study, name);
  const bool blind = is_case_blind(lexicon);
  std::vector<Text> words;
  std::set<Text> distinct;
  for (const Text& word : candidates) {
    if (lexicon.find_literal(word) == none && distinct.insert(blind ? lowered(word) : word).second)
      words.push_back(word);
  }
  const auto takes = [&](std::span<const Text> group, const std::vector<bool>& made) {
    std::vector<Text> spellings = lexicon.spell(list.sentence);
    for (std::size_t at = 0; at < group.size(); ++at) {
      if (made[at]) spellings[list.places[at]] = group[at];
    }
    return questioner.accepts(lexicon.write(list.sentence, spellings));
  };
  const std::size_t size = list.places.size();
  for (std::size_t done = 0, latest = 0;
       size > 0 && done < std::min(words.size(), 6 * latest + 60 * size); done += size) {
    const std::span<const Text> group =
        std::span(words).subspan(done, std::min(size, words.size() - done));
    const std::vector<bool> names =
        sift(group.size(), [&](const std::vector<bool>& made) { return takes(group, made); });
    for (std::size_t at = 0; at < group.size(); ++at) {
      const Text& word = group[at];
      const auto is_name = [&](const Text& text) { return takes({&text, 1}, {true}); };
      if (names[at] || is_name(word) || !is_name(word + word.back() + word.back())) continue;
      latest = done + at;
      const Token token = lexicon.literal(word, blind && !is_name(with_case_flipped(word)));
      lexicon.notes(token).reserved = true;
      reassign(reader, name, token,
               [&](const Text& text) { return lexicon.find_literal(text) == token; });
    }
  }
}

void split_kinds(Questioner& questioner, Reader& reader, Study& study) {
  Lexicon& lexicon = reader.lexicon;
  for (Token token = lexicon.size(); token-- > 0;) {
    std::map<Text, Text> examples;  // by shape
    for (const Text& text : lexicon[token].seen) {
      Text& example = examples.try_emplace(shape_of(text), text).first->second;
      if (text.size() < example.size()) example = text;
    }
    if (examples.size() < 2 || token == lexicon.bare_word) continue;
    const std::vector<Use> uses = uses_of(study, token, 4);
    std::map<std::vector<bool>, Token> kinds{{std::vector<bool>(uses.size(), true), token}};
    for (const auto& [shape, example] : examples) {
      std::vector<Text> inputs;
      for (const Use& use : uses)
        inputs.push_back(filled(lexicon.pattern(use.sentence, use.at), example));
      const std::vector<bool> answers = questioner.accepts(inputs);
      const std::size_t taken = std::ranges::find(answers, true) - answers.begin();
      if (taken < uses.size() &&
          !questioner.accepts(
              filled(lexicon.pattern(uses[taken].sentence, uses[taken].at), mutated(example))) &&
          std::ranges::all_of(example, is_letter)) {
        for (const Text& word : std::set(lexicon[token].seen)) {
          if (shape_of(word) == shape)
            reassign(reader, token, lexicon.literal(word),
                     [&](const Text& text) { return text == word; });
        }
        continue;
      }
      const auto [kind, added] = kinds.try_emplace(answers, lexicon.size());
      if (kind->second == token) continue;
      if (added)
        lexicon.add({.kind = TokenType::Kind::word, .pool = {example}}, lexicon.alphabet[token]);
      Text& plainest = lexicon.notes(kind->second).pool.front();
      if (std::pair(shape.size(), !is_lower(shape[0])) <
          std::pair(shape_of(plainest).size(), !is_lower(plainest[0])))
        plainest = example;
      const auto is_shaped = [&, shape = shape](const Text& text) {
        return shape_of(text) == shape;
      };
      for (const Text& text : lexicon[token].seen) {
        if (is_shaped(text)) lexicon.notes(kind->second).seen.insert(text);
      }
      reassign(reader, token, kind->second, is_shaped);
    }
  }
}

void find_leading_words(Interpreter& interpreter, Lexicon& lexicon, const Study& study,
                        std::span<const Text> candidates) {
  constexpr std::size_t batch = 200;
  const Network& network = study.network;
  const Token name = lexicon.name();
  const auto is_reserved = [&](Token token) { return lexicon.alphabet[token].also == none; };
  if (name == none || !interpreter.locates() || share_of_keywords(lexicon, is_reserved) > 0.75)
    return;
  const bool blind = is_case_blind(lexicon);
  std::vector<Text> words;
  std::set<Text> distinct;
  for (const Text& word : candidates) {
    if (is_plain_word(word) && lexicon.find_literal(word) == none &&
        distinct.insert(blind ? lowered(word) : word).second)
      words.push_back(word);
  }
  std::vector<StateId> states = network.live_states();
  std::ranges::stable_sort(states, std::greater{}, [&](StateId id) {
    return std::ranges::count_if(network[id].edges, [&](const Edge& edge) {
      return lexicon.alphabet[edge.label.sample[0]].role == Traits::Role::keyword;
    });
  });
  // The order of the candidates comes from the seeds' keywords.
  const std::size_t depth = (count_keywords(lexicon) < 8 ? 16 : 4) * batch;
  int places = 0;
  for (auto id = states.begin(); id != states.end() && places < 2; ++id) {
    const Sentence prefix = network.rule_of(*id).home.left + network[*id].access;
    if (!interpreter.words_after(prefix, {&lexicon[name].example(), 1}).empty()) continue;
    ++places;
    for (std::size_t done = 0, latest = 0; done < std::min(words.size(), latest + depth);
         done += batch) {
      std::vector<Text> read = interpreter.words_after(
          prefix, std::span(words).subspan(done, std::min(batch, words.size() - done)));
      if (read.size() > batch / 4) break;
      // What is still read with more letters is a name of another kind.
      std::erase_if(read, [&](const Text& word) {
        return !interpreter.words_after(prefix, std::array{word + word.back() + word.back()})
                    .empty();
      });
      if (!read.empty()) latest = done + batch;
      add_candidate_keywords(lexicon, read, 1);
    }
  }
}

void add_candidate_keywords(Lexicon& lexicon, std::span<const Text> candidates, double prior) {
  const bool blind = is_case_blind(lexicon);
  const Token name = lexicon.name();
  const bool names_are_long =
      name != none && lexicon.free_layout && lexicon[name].pool[0].size() > 1;
  // Where every known keyword is reserved, the rest are likely to be too, and have been found.
  if (prior < 1 && names_are_long) {
    const auto keywords = static_cast<double>(count_keywords(lexicon));
    const double soft = share_of_keywords(
        lexicon, [&](Token token) { return lexicon.alphabet[token].also != none; });
    prior *= std::min(1.0, std::max(0.04, 2 / (1 + keywords * keywords)) + 4 * soft);
  }
  double rank = 0;
  for (const Text& word : candidates) {
    if (lexicon.find_literal(word) != none) continue;
    const Token token = lexicon.literal(word, blind);
    Traits& traits = lexicon.alphabet.tokens[token];
    traits.prior = prior < 1 ? prior / (1 + rank++ / 100) : prior;
    traits.group = 8;
    if (is_plain_word(word) && names_are_long) traits.also = name;
  }
}

}  // namespace gramlearn::learning
