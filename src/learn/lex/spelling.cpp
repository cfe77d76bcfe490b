#include "learn/lex/spelling.hpp"

#include <bit>

#include "learn/core/absorb.hpp"
#include "learn/core/blame.hpp"
#include "learn/core/check.hpp"
#include "learn/core/refute.hpp"
#include "learn/lex/uses.hpp"
#include "learn/lex/words.hpp"
#include "learn/model/walk.hpp"
#include "learn/propose/queue.hpp"

namespace gramlearn::learning {

Spelling::Spelling(Questioner& questioner, const Lexicon& lexicon, Token token,
                   std::vector<Text> patterns, std::uint64_t seed)
    : questioner_(questioner),
      lexicon_(lexicon),
      token_(token),
      patterns_(std::move(patterns)),
      study_(characters_.alphabet, *this, seed) {
  characters_.alphabet.flat = true;
  // What is a token of its own, or opens one, is seldom part of a word.
  for (Token atom = 0; atom < characters_.size(); ++atom) {
    const char32_t code = characters_[atom].text[0];
    double& prior = characters_.alphabet.tokens[atom].prior;
    if (is_alnum(code)) prior = 0.7;
    if (has(TextView(is_digit(lexicon[token].pool[0][0]) ? U"_.+-beoxEX" : U"_.+-"), code))
      prior = 5;
    if (is_blank(code) || has(openers, code) || has(closers, code) || has(TextView(U"\"',;"), code))
      prior = 0.05;
  }
}

Sentence Spelling::tokens_of(TextView text) const {
  Sentence tokens;
  for (const char32_t code : text) tokens += characters_.atom_of(code);
  return tokens;
}

// Other tokens fit some of the same places, and are no spellings of this one.
bool Spelling::may_be_own(TextView text) const {
  if (text.empty() || is_blank(text.front()) || is_blank(text.back())) return false;
  if (token_ == lexicon_.bare_word) return lexicon_.is_bare(text);
  const char32_t lead = lexicon_[token_].pool[0][0];
  const auto leads_like = [](char32_t one, char32_t other) {
    return is_digit(one) ? is_digit(other)
                         : (is_word(one) ? is_word(other) && !is_digit(other) : one == other);
  };
  // A sign that begins this word may also begin a number.
  const Text& own = lexicon_[token_].pool[0];
  if (text.size() > 1 && has(TextView(U".+-"), text[0]) && is_digit(text[1]) && own.size() > 1 &&
      !is_digit(own[0]) && !is_digit(own[1]) && lexicon_.number() != none)
    return false;
  if (leads_like(lead, text[0])) return true;
  if (lexicon_.find_literal(text) != none) return false;
  for (Token other = 0; other < lexicon_.size(); ++other) {
    const TokenType& type = lexicon_[other];
    if (other != token_ && type.spelled_like == none && !type.pool.empty() &&
        (type.kind == TokenType::Kind::word || is_sign(type.pool[0][0])) &&
        leads_like(type.pool[0][0], text[0])) {
      return false;
    }
  }
  return std::ranges::any_of(text, is_word);
}

bool Spelling::fits(TextView text, std::size_t first_pattern) {
  return std::all_of(patterns_.begin() + first_pattern, patterns_.end(), [&](const Text& pattern) {
    return questioner_.accepts(filled(pattern, text));
  });
}

bool Spelling::is_one_token(TextView text) {
  if (!lexicon_.free_layout) {
    return std::ranges::all_of(
        text, [&](char32_t code) { return is_word(code) || has(lexicon_.connectors, code); });
  }
  if (token_ == lexicon_.bare_word) return true;
  bool digits = true;
  for (std::size_t at = 1; at < text.size(); ++at) {
    const bool number_ends = digits && is_digit(text[at - 1]) && !is_digit(text[at]);
    digits = digits && !is_letter(text[at - 1]);
    // Where operands may be neighbours, 1. and .5 are, and only a sign on its own parts a number.
    const bool inner = is_digit(text[at - 1]) && is_sign(text[at]) && at + 1 < text.size() &&
                       is_digit(text[at + 1]);
    // Unicode's line breaks are blanks to some parsers, and letters to others.
    const bool breaks =
        TextView(text).substr(at - 1, 2).find_first_of(U"\x85\u2028") != TextView::npos;
    if ((!is_word(text[at - 1]) || !is_word(text[at]) || number_ends || breaks) &&
        fits(inner ? spliced(text, at, at + 1, join(U" ", text[at], U" "))
                   : spliced(text, at, at, U" "))) {
      return false;
    }
    at += inner ? 1 : 0;
  }
  return true;
}

std::vector<bool> Spelling::valid(std::span<const Sentence> sentences) {
  std::vector<Text> texts;
  std::vector<Text> first_inputs;
  for (const Sentence& sentence : sentences) {
    texts.push_back(characters_.write(sentence));
    if (may_be_own(texts.back())) first_inputs.push_back(filled(patterns_.front(), texts.back()));
  }
  questioner_.accepts(first_inputs);
  const bool is_name =
      is_plain_word(lexicon_[token_].pool[0]) && lexicon_[token_].pool[0].size() > 1;
  std::vector<bool> found;
  for (const Text& text : texts) {
    // A reserved word is spelled like a name. That it is none is said elsewhere.
    const bool reserved = is_name && text.size() > 1 && std::ranges::all_of(text, is_letter) &&
                          may_be_own(text) && !fits(text) && fits(text + text.back() + text.back());
    found.push_back(reserved || (shapes_.contains(shape_of(text)) && fits(text)) ||
                    (may_be_own(text) && fits(text) && is_one_token(text)));
  }
  return found;
}

void Spelling::offer(TextView text) {
  if (hangs() > 0 || spells(text) || !study_.valid(tokens_of(text))) return;
  learn_example(study_, tokens_of(text));
  check_new_parts(study_);
}

void Spelling::learn() {
  std::vector<Text> seen(lexicon_[token_].seen.begin(), lexicon_[token_].seen.end());
  std::ranges::stable_sort(seen, {}, &Text::size);
  seen.insert(seen.begin(), lexicon_[token_].pool.front());
  for (const Text& text : seen) {
    study_.note_seed(tokens_of(text));
    for (const Token atom : tokens_of(text)) {
      double& prior = characters_.alphabet.tokens[atom].prior;
      prior = std::max(prior, 1.0);
    }
  }
  // A lenient parser has odd spellings without end, and what is worth finding is like the seeds'.
  for (const Text& text : seen) shapes_.insert(shape_of(text));
  study_.grows_until = cost() + 3000 + 800 * std::min<std::size_t>(shapes_.size(), 16);
  // Guesses widen a label for less than an example does, so they go first.
  Queue queue(study_);
  const auto patience = [](std::size_t size) -> std::uint64_t { return 100 + 20 * size; };
  std::size_t learned = 0;
  for (const Text& text : seen) {
    const Sentence tokens = tokens_of(text);
    if (study_.explains(tokens) || !study_.valid(tokens)) continue;
    learn_sentence(study_, tokens);
    check_new_parts(study_);
    if (std::has_single_bit(++learned)) queue.run({patience, Queue::likely, 400});
  }
  // Notations that take two new characters at once, which no single guess reaches.
  std::vector<Text> notations{U".1", U"1.", U"1.1", U"1e1", U"1e-1", U"1e+1", U"1_1"};
  for (char32_t letter = 'a'; letter <= 'z'; ++letter) notations.push_back({'0', letter, '1'});
  const Text sign = seen.front().substr(0, is_sign(seen.front()[0]) ? 1 : 0);
  if (!lexicon_.free_layout || !is_digit(seen.front()[sign.size()])) notations.clear();
  for (const Text& notation : notations) offer(sign + notation);
  // A bound on values, such as an exponent's, can use up one run without any gain in shape.
  for (const double floor : {0.002, Queue::likely}) {
    queue.run({patience, floor, 500 + 100 * study_.network.size()});
  }
  // A sign that only a guess has found is likely to go with every notation.
  for (const Text& notation : notations) {
    for (const Text lead : {U"-", U"+"}) {
      if (spells(notation) && spells(lead + U'1')) offer(lead + notation);
    }
  }
  for (int round = 0; round < 4 && check_at_random(study_, 2 * study_.network.size()) < 1;
       ++round) {
  }
}

bool Spelling::refute(TextView text) {
  const Sentence tokens = tokens_of(text);
  if (!spells(text)) return true;
  if (!study_.valid(tokens)) {
    learning::refute(study_, Network::root, tokens);
    consolidate(study_);
    return true;
  }
  if (fits(text)) return false;
  // The sample of a range outside ASCII has passed, and another of its characters does not.
  for (const auto& [move, read] : chart_of(study_.network, tokens).path()) {
    const Move part{move.from, Label::of(read[0]), move.to};
    if (!is_ascii(read[0]) && !study_.seeds_need(part) &&
        ++study_.evidence.times[key_of("blamed", part.from, read)] >= 3) {
      study_.abandon(part);
      break;
    }
  }
  return true;
}

void Spelling::blame(TextView text, const std::function<bool(const Text&)>& fits) {
  const Network& network = study_.network;
  const Judge valid = [&](const Sentence& sentence) { return fits(characters_.write(sentence)); };
  for (const Move& move : choices_at_fault(study_, tokens_of(text), valid)) {
    // A letter or digit that no seed has there is a matter of chance.
    if (is_alnum(characters_[move.label.sample[0]].text[0]) || study_.seeds_need(move) ||
        ++study_.evidence.times[key_of("blamed", move.from, move.label.tokens)] < 3)
      continue;
    return study_.abandon(move);
  }
  // A word that stops short may take what follows it for its end.
  const std::vector<StateId> ends = chart_of(network, tokens_of(text)).states_at(text.size());
  const auto ends_there = [&](const Sentence& seed) {
    return chart_of(network, seed).states_at(seed.size()) == ends;
  };
  if (!ends.empty() && !network[ends[0]].edges.empty() &&
      std::ranges::none_of(study_.evidence.seeds, ends_there) &&
      ++study_.evidence.times[key_of("cut short", ends[0])] >= 3) {
    study_.network.set_final(ends[0], false);
    study_.network.settle();
  }
}

Text Spelling::draw(Random& random) const {
  const Network& network = study_.network;
  return characters_.write(random_rest(network, network.rule(Network::root).start, random,
                                       static_cast<int>(1 + random.below(6)), 0));
}

void learn_spellings(Questioner& questioner, const Lexicon& lexicon, Study& study,
                     Spellings& spellings) {
  for (Token token = 0; token < lexicon.size(); ++token) {
    if (lexicon[token].kind != TokenType::Kind::word || lexicon[token].spelled_like != none ||
        spellings.contains(token))
      continue;
    // Much else fits where a name does, so a name is judged where the least does.
    std::vector<Use> uses = uses_of(study, token, is_digit(lexicon[token].pool[0][0]) ? 8 : 4);
    for (Token agreeing = 0; uses.empty() && agreeing < lexicon.size(); ++agreeing) {
      if (lexicon[agreeing].spelled_like == token) uses = uses_of(study, agreeing, 4);
    }
    if (is_digit(lexicon[token].pool[0][0])) {
      std::ranges::reverse(uses);
      // Where a name may follow a number, 1e3 cannot be told from 1 e3.
      std::ranges::stable_partition(uses, [&, name = lexicon.name()](const Use& use) {
        return name == none ||
               !study.valid(spliced(use.sentence, use.at + 1, use.at + 1, {&name, 1}));
      });
    }
    std::vector<Text> patterns;
    for (const Use& use : uses) {
      if (patterns.size() < 2) patterns.push_back(lexicon.pattern(use.sentence, use.at));
    }
    if (patterns.empty()) continue;
    auto spelling =
        std::make_unique<Spelling>(questioner, lexicon, token, patterns, study.random.next());
    spelling->learn();
    spellings[token] = std::move(spelling);
  }
}

}  // namespace gramlearn::learning
