#include "learn/structure/study.hpp"

#include <algorithm>

#include "learn/network/chart.hpp"

namespace gramlearn::learning {

std::vector<bool> Study::valid(std::span<const Sentence> sentences) {
  const std::hash<Sentence> hash;
  std::vector<Sentence> unknown;
  for (const Sentence& sentence : sentences) {
    if (!verdicts_.contains(hash(sentence))) unknown.push_back(sentence);
  }
  if (!unknown.empty()) {
    const std::vector<bool> answers = judge_(unknown);
    for (std::size_t at = 0; at < unknown.size(); ++at) verdicts_[hash(unknown[at])] = answers[at];
  }
  std::vector<bool> result;
  for (const Sentence& sentence : sentences) result.push_back(verdicts_.at(hash(sentence)));
  return result;
}

std::vector<bool> Study::means(std::span<const Question> questions) {
  std::vector<bool> result(questions.size(), true);
  for (std::size_t context = 0;; ++context) {
    std::vector<std::size_t> open;
    std::vector<Sentence> sentences;
    for (std::size_t at = 0; at < questions.size(); ++at) {
      if (result[at] && context < network.nonterminal(questions[at].nonterminal).contexts.size()) {
        open.push_back(at);
        sentences.push_back(sentence(questions[at], context));
      }
    }
    if (open.empty()) return result;
    const std::vector<bool> answers = valid(sentences);
    for (std::size_t at = 0; at < open.size(); ++at) result[open[at]] = answers[at];
  }
}

bool Study::means(NonterminalId nonterminal, Sentence phrase) {
  const Question asked{nonterminal, std::move(phrase)};
  return means(std::span(&asked, 1)).front();
}

std::uint32_t Study::first_refused(std::span<const Question> questions) {
  for (std::size_t done = 0; done < questions.size();) {
    const std::size_t size = std::min(std::max<std::size_t>(done, 1), questions.size() - done);
    const std::vector<bool> answers = means(questions.subspan(done, size));
    const auto refused = std::find(answers.begin(), answers.end(), false);
    if (refused != answers.end()) return done + (refused - answers.begin());
    done += size;
  }
  return none;
}

Question Study::question(StateId state, Span suffix) const {
  return {network.state(state).owner, join(network.state(state).access, suffix)};
}

bool Study::accepts(StateId state, Span suffix) {
  return means(network.state(state).owner, join(network.state(state).access, suffix));
}

Sentence Study::sentence(const Question& question, std::size_t context) const {
  const Context& around = network.nonterminal(question.nonterminal).contexts[context];
  return join(around.left, question.phrase, around.right);
}

void Study::note_telling(Span suffix) {
  constexpr std::size_t max_length = 16;
  constexpr std::size_t max_count = 40;
  if (suffix.size() > max_length) return;
  std::erase(telling_suffixes, suffix);
  telling_suffixes.emplace(telling_suffixes.begin(), suffix);
  if (telling_suffixes.size() > max_count) telling_suffixes.pop_back();
}

Sentence Study::with_names(Sentence phrase) const {
  std::ranges::replace_if(
      phrase, [&](Token token) { return has(soft_keywords, token); }, name);
  return phrase;
}

bool Study::explains(const Question& question) const {
  if (derives(network, network.start(question.nonterminal), question.phrase)) return true;
  const std::vector<Context>& contexts = network.nonterminal(question.nonterminal).contexts;
  return question.nonterminal != Network::root &&
         std::ranges::all_of(contexts, [&](const Context& around) {
           return derives(network, network.start(),
                          join(around.left, question.phrase, around.right));
         });
}

}  // namespace gramlearn::learning
