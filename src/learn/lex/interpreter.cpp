#include "learn/lex/interpreter.hpp"

#include <ranges>

#include "gramlearn/text.hpp"
#include "learn/lex/wording.hpp"

namespace gramlearn::learning {

void Interpreter::watch_refusals(std::span<const Sentence> seeds) {
  first_seed_ = seeds.front();
  std::map<Token, int> uses;
  for (const Token token : seeds | std::views::join) {
    const Traits& traits = lexicon_.alphabet[token];
    if (traits.role == Traits::Role::sign && traits.closer == none && !traits.closes &&
        lexicon_[token].kind == TokenType::Kind::literal)
      ++uses[token];
  }
  auto commonest = uses | std::views::keys | std::ranges::to<Sentence>();
  std::ranges::stable_sort(commonest, std::greater{}, [&](Token sign) { return uses[sign]; });
  for (const Token sign : commonest) {
    const Text spoiler = lexicon_.write(Sentence(3, sign));
    if (questioner_.accepts(join(lexicon_.write(first_seed_), U"\n", spoiler, U"\n"))) continue;
    refusals_.emplace(questioner_, spoiler);
    for (const Sentence& seed : seeds) add_sequel(seed);
    return;
  }
}

void Interpreter::add_sequel(Span sentence) {
  if (sentence.starts_with(lexicon_.preamble)) sentence.remove_prefix(1);
  if (refusals_ && sentence.size() > 1) refusals_->add_sequel(lexicon_.write(sentence));
}

std::vector<Answer> Interpreter::ask(std::span<const Text> texts) {
  std::vector<Answer> answers = questioner_.answers(texts);
  for (const auto& [text, answer] : std::views::zip(texts, answers)) {
    if (refusals_ && answer.verdict == Verdict::reject) refusals_->note(text, answer.message);
  }
  return answers;
}

std::vector<bool> Interpreter::judge(std::span<const Sentence> sentences, bool forgiving) {
  std::vector<bool> found;
  std::vector<Text> texts;
  for (Sentence sentence : sentences) {
    // A newline that the scanner would skip does no harm, and refusing it would only split states.
    for (std::size_t at = 0; lexicon_.lines.significant && at < sentence.size(); ++at) {
      if (lexicon_[sentence[at]].kind == TokenType::Kind::newline &&
          lexicon_.skips_newline_after(Span(sentence).substr(0, at)))
        sentence.erase(at--, 1);
    }
    found.push_back(lexicon_.is_normal(sentence) && lexicon_.alphabet.balanced(sentence));
    if (found.back()) texts.push_back(lexicon_.write(sentence));
  }
  const std::vector<Answer> answers = ask(texts);
  for (std::size_t at = 0, next = 0; at < found.size(); ++at) {
    if (!found[at]) continue;
    const bool accepted = answers[next].verdict == Verdict::accept;
    found[at] = (accepted || (forgiving && is_checked(texts[next]))) && !is_heading(sentences[at]);
    if (accepted && found[at] && sentences[at].size() < 8) add_sequel(sentences[at]);
    ++next;
  }
  return found;
}

// Some parsers skip a first line that starts with a certain sign, whatever it holds.
bool Interpreter::is_heading(Span accepted) {
  if (!lexicon_.free_layout || accepted.empty()) return false;
  const Traits& first = lexicon_.alphabet[accepted[0]];
  if (first.role != Traits::Role::sign || first.closer != none) return false;
  if (!headings_.contains(accepted[0])) {
    std::vector<Text> spellings = lexicon_.spell(accepted);
    spellings[0] += join(U" ", junk);
    const Text spoiled = lexicon_.write(accepted, spellings);
    headings_[accepted[0]] = questioner_.accepts(spoiled) && !questioner_.accepts(U"\n" + spoiled);
  }
  return headings_[accepted[0]];
}

// Whether junk may follow the last token, as it may not after the seeds.
bool Interpreter::has_open_end(Span sentence) {
  const auto takes_junk = [&](Span tokens) {
    std::vector<Text> spellings = lexicon_.spell(tokens);
    std::size_t last = tokens.size();
    while (last > 0 && lexicon_[tokens[last - 1]].kind >= TokenType::Kind::newline) --last;
    if (last > 0) spellings[last - 1] += join(U" ", junk);
    return last > 0 && questioner_.accepts(lexicon_.write(tokens, spellings));
  };
  return takes_junk(sentence) && !takes_junk(first_seed_);
}

bool Interpreter::is_read(Span sentence, std::size_t at) {
  // A mere candidate may be text like any other.
  if (at < sentence.size() && lexicon_.alphabet[sentence[at]].prior < 1) {
    const Sentence& letters = lexicon_.alphabet[sentence[at]].letters;
    if (!letters.empty())
      return !valid(
          std::array{spliced(sentence, at, at + 1, letters + letters.back() + letters.back())})[0];
  }
  if (lexicon_.free_layout && has_open_end(sentence)) return false;
  if (!lexicon_.free_layout || at >= sentence.size() ||
      lexicon_[sentence[at]].kind >= TokenType::Kind::newline)
    return true;
  std::vector<Text> spellings = lexicon_.spell(sentence);
  const Text text = spellings[at];
  std::vector<Text> variants{join(text, U" ", junk)};
  // A mere candidate may be a name of a kind that is not known here.
  if (const Traits& traits = lexicon_.alphabet[sentence[at]];
      traits.prior < 1 && traits.also != none && is_plain_word(text) &&
      !valid(std::array{spliced(sentence, at, at + 1, {&traits.also, 1})})[0])
    variants.push_back(text + text.back() + text.back());
  for (std::size_t cut = 1;
       cut < text.size() && std::ranges::all_of(text, is_sign) && !lexicon_[sentence[at]].reserved;
       ++cut) {
    variants.push_back(spliced(text, cut, cut, U" "));
  }
  return std::ranges::none_of(variants, [&](const Text& variant) {
    spellings[at] = variant;
    return questioner_.accepts(lexicon_.write(sentence, spellings));
  });
}

bool Interpreter::is_lawless(Span sentence, std::size_t at) {
  if (!lexicon_.free_layout || at >= sentence.size()) return false;
  std::vector<Text> spellings = lexicon_.spell(sentence);
  spellings[at].insert(0, U"= . 1 = . ( = ) ");
  return questioner_.accepts(lexicon_.write(sentence, spellings));
}

Prefix Interpreter::prefix_of(Span tokens) const {
  Prefix prefix{lexicon_.write(tokens)};
  if (lexicon_.lines.indented &&
      (tokens.empty() || lexicon_[tokens.back()].kind >= TokenType::Kind::newline)) {
    std::vector<Text> spellings = lexicon_.spell(tokens);
    spellings.emplace_back();
    prefix = {
        lexicon_.write(join(tokens, lexicon_.find(TokenType::Kind::newline)), spellings), {}, true};
  }
  for (const Token closer : lexicon_.alphabet.closers(tokens))
    prefix.closers += lexicon_[closer].text;
  return prefix;
}

Reception Interpreter::read(const Locator::Reply& reply, const Prefix& prefix, Token last) {
  const Wording wording(decode(reply.message), prefix.text);
  Reception found{reply.viable, wording.key()};
  for (const Text& text : wording.quoted) {
    const Token token = lexicon_.find_literal(text);
    if (token != none && token != last) add_once(found.named, token);
  }
  for (const std::uint64_t word : wording.words)
    found.unusual = 20 * ++words_[word] < received_.size() || found.unusual;
  return found;
}

std::uint64_t Interpreter::objection(const Sentence& sentence) {
  const auto [known, added] = objections_.try_emplace(key_of(sentence));
  if (!added || !locator_ || !lexicon_.is_normal(sentence)) return known->second;
  const Text input = lexicon_.write(sentence);
  const Answer answer = ask({&input, 1}).front();
  if (is_checked(input)) return 0;
  const Wording wording(decode(answer.message), input);
  const auto is_rare = [&](std::uint64_t word) { return 100 * words_[word] < received_.size(); };
  if (std::ranges::count_if(wording.words, is_rare) >= 2) known->second = wording.key();
  return known->second;
}

std::vector<Reception> Interpreter::receive(std::span<const Sentence> prefixes) {
  std::vector<Prefix> asked;
  std::vector<Span> fresh;
  for (const Sentence& prefix : prefixes) {
    if (received_.try_emplace(key_of(prefix)).second && lexicon_.is_normal(prefix, false)) {
      asked.push_back(prefix_of(prefix));
      fresh.emplace_back(prefix);
    }
  }
  const auto replies =
      asked.empty() ? std::vector<Locator::Reply>() : locator_->ask(questioner_, asked);
  for (std::size_t at = 0; at < fresh.size(); ++at)
    received_[key_of(fresh[at])] = read(replies[at], asked[at], fresh[at].back());
  std::vector<Reception> found;
  for (const Sentence& prefix : prefixes) found.push_back(received_[key_of(prefix)]);
  return found;
}

std::vector<Text> Interpreter::words_after(Span prefix, std::span<const Text> words) {
  std::vector<Prefix> asked(words.size(), prefix_of(prefix));
  for (std::size_t at = 0; at < words.size(); ++at)
    asked[at].text += (prefix.empty() ? U"" : U" ") + words[at];
  const std::vector<Locator::Reply> replies = locator_->ask(questioner_, asked);
  std::vector<Text> read;
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (replies[at].viable) read.push_back(words[at]);
  }
  return read;
}

std::optional<std::string> Interpreter::calibrate(Study& study) {
  // A hypothesis that lacks much takes many a viable prefix for dead, but less often after a sign.
  for (const bool signs_only : {false, true}) {
    if (!locator_) calibrate(study, signs_only);
  }
  return locator_ ? std::optional(locator_->describe()) : std::nullopt;
}

void Interpreter::calibrate(Study& study, bool signs_only) {
  constexpr std::size_t wanted = 24;
  const Network& network = study.network;
  Sentence placed;
  for (const Move& move : network.live_moves()) {
    for (const Token token : move.label.tokens) {
      if (lexicon_[token].kind < TokenType::Kind::newline && !lexicon_.alphabet[token].closes)
        add_once(placed, token);
    }
  }
  if (placed.empty()) return;
  const std::vector<StateId> states = network.live_states();
  std::vector<Prefix> read;
  std::vector<Prefix> unread;
  std::set<Sentence> seen;
  for (int tries = 0; tries < 4000 && (read.size() < wanted || unread.size() < wanted); ++tries) {
    const State& state = network[study.random.pick(states)];
    const Sentence prefix =
        network.rule(state.owner).home.left + state.access + study.random.pick(placed);

    const bool readable = chart_of(network, prefix).reached() == prefix.size();
    if (!readable && signs_only && lexicon_.alphabet[prefix.back()].role != Traits::Role::sign)
      continue;
    std::vector<Prefix>& list = readable ? read : unread;
    if (list.size() < wanted && !network.is_scoped(prefix) && lexicon_.is_normal(prefix, false) &&
        (readable || lexicon_.alphabet[prefix.back()].also == none) && seen.insert(prefix).second) {
      list.push_back(prefix_of(prefix));
    }
  }
  // Junk is a sign that the language has no use for.
  Text stranger = U"\x01";
  for (const char32_t sign : TextView(U"!^\\`@$?")) {
    const auto uses = [&](const Text& text) { return has(text, sign); };
    bool used = std::ranges::any_of(lexicon_.quotes, uses, &Quote::open);
    for (Token token = 0; token < lexicon_.size(); ++token) {
      used = used || (has(placed, token) && uses(lexicon_[token].text)) ||
             std::ranges::any_of(lexicon_[token].seen, uses);
    }
    if (!used) stranger = {sign};
  }
  const Text blanks(24, ' ');
  std::vector<Locator::Ending> endings{{blanks, stranger}, {blanks, {}}, {blanks, U"\x01"}};
  if (!lexicon_.lines.significant || lexicon_.lines.optional) {
    endings.insert(endings.begin(), {{U"\n\n\n\n", {}}, {U"\n\n\n\n", stranger}});
  }
  locator_ = Locator::calibrate(questioner_, read, unread, endings);
}

}  // namespace gramlearn::learning
