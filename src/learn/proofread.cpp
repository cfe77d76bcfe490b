#include "learn/proofread.hpp"

#include "gramlearn/text.hpp"
#include "learn/asking/group_test.hpp"
#include "learn/output/spacing.hpp"
#include "learn/structure/repair.hpp"
#include "learn/structure/retract.hpp"

namespace gramlearn::learning {
namespace {

constexpr int max_proofreading_rounds = 8;
constexpr std::size_t min_drafts = 48;
constexpr std::size_t max_drafts = 400;
constexpr std::size_t max_diagnoses = 24;  // per round

// A sentence with its ornaments. Change 2i is the spelling of token i; 2i + 1 is the gap before it.
struct Draft {
  Sentence sentence;
  std::vector<Text> plain;
  std::vector<Text> ornate;
  std::vector<std::size_t> changes;  // where the two differ

  [[nodiscard]] Text written(const std::vector<bool>& made) const {
    std::vector<Text> parts = plain;
    for (std::size_t at = 0; at < changes.size(); ++at) {
      if (made[at]) parts[changes[at]] = ornate[changes[at]];
    }
    Text text;
    for (std::size_t at = 0; at < parts.size(); at += 2) text += parts[at + 1] + parts[at];
    return text;
  }
  [[nodiscard]] Text written(bool all) const { return written(std::vector(changes.size(), all)); }
};

Sentence random_sentence(Study& study) {
  const Network& network = study.network;
  const EdgeId id = study.random.pick(network.live_edges());
  Coverage local;
  const Walk walk = walk_through(network, id, 2 << study.random.below(5), study.random, local);
  return study.sentence(study.question(network.edge(id).from, walk.text));
}

Draft draft_of(Course& course, const Spacing& spacing) {
  Study& study = course.syntax;
  const Lexicon& lexicon = course.tokenizer.lexicon;
  Draft draft{random_sentence(study)};
  const std::vector<Text> spellings = lexicon.spell(draft.sentence);
  for (std::size_t at = 0; at < spellings.size(); ++at) {
    const Token token = draft.sentence[at];
    const auto open = course.spellings.find(token);
    Text spelling =
        open == course.spellings.end() ? spellings[at] : open->second.sample(study.random);
    if (std::ranges::count(lexicon[token].reserved,
                           lexicon[token].any_case ? lowered(spelling) : spelling) > 0)
      spelling = spellings[at];
    if (lexicon[token].any_case && !lexicon[token].is_open()) spelling[0] = other_case(spelling[0]);
    Text plain_gap;
    Text gap;
    if (at == 0 && lexicon.layout.at_start) plain_gap = gap = U" ";
    if (at > 0 && lexicon.layout.free) {
      const Token left = draft.sentence[at - 1];
      const bool by_line_end =
          lexicon[left].kind == TokenKind::line_end || lexicon[token].kind == TokenKind::line_end;
      plain_gap = by_line_end ? U"" : U" ";
      gap = !course.contacts.never_spaced.contains(left) &&
                    (by_line_end || spacing.fuses(left, token))
                ? U" "
                : U"";
    }
    draft.plain.insert(draft.plain.end(), {spellings[at], plain_gap});
    draft.ornate.insert(draft.ornate.end(), {spelling, gap});
  }
  // Spellings go first, so that a gap takes the blame only if the spellings around it are sound.
  for (const std::size_t first : {0, 1}) {
    for (std::size_t at = first; at < draft.plain.size(); at += 2) {
      if (draft.plain[at] != draft.ornate[at]) draft.changes.push_back(at);
    }
  }
  return draft;
}

bool mend_gap(Course& course, const Draft& draft, std::size_t at) {
  const Token left = draft.sentence[at - 1];
  if (draft.ornate[2 * at + 1].empty()) {
    const std::pair pair(left, draft.sentence[at]);
    return !course.contacts.seen.contains(pair) && course.contacts.refuted.insert(pair).second;
  }
  return !course.tokenizer.spaced_after.contains(left) &&
         course.contacts.never_spaced.insert(left).second;
}

bool mend_spelling(Course& course, Token token, const Text& spelling) {
  TokenType& type = course.tokenizer.lexicon[token];
  if (!course.spellings.contains(token)) return false;
  const bool like_keyword = type.kind == TokenKind::word && spelling.size() > 1 &&
                            std::ranges::all_of(spelling, is_letter) &&
                            std::ranges::count(type.seen, spelling) == 0;
  if (like_keyword && !course.questioner.accepts(type.slot.around(spelling))) {
    type.reserved.push_back(type.any_case ? lowered(spelling) : spelling);
    return true;
  }
  return course.spellings.at(token).refute(spelling);
}

// Returns whether anything was learned.
bool diagnose_draft(Course& course, const Draft& draft, const std::vector<bool>& harmless) {
  const auto first = std::find(harmless.begin(), harmless.end(), false);
  if (first == harmless.end()) return false;
  const std::size_t change = draft.changes[first - harmless.begin()];
  const std::size_t at = change / 2;
  if (change % 2 == 1) return mend_gap(course, draft, at);
  if (mend_spelling(course, draft.sentence[at], draft.ornate[change])) return true;
  // This place takes only some spellings of the token, unless the name merely clashes with another.
  return std::ranges::count(draft.ornate, draft.ornate[change]) == 1 &&
         course.tokenizer.lexicon[draft.sentence[at]].kind != TokenKind::word &&
         retract_token(course.syntax, draft.sentence, at);
}

// Two signs that spell a longer token may still touch where that token cannot stand, as in "[[1]]".
void try_touching_signs(Course& course, const Spacing& spacing, const std::vector<Draft>& valid) {
  constexpr std::size_t trials = 3;
  const Lexicon& lexicon = course.tokenizer.lexicon;
  std::map<std::pair<Token, Token>, std::vector<Text>> texts;
  for (const Draft& draft : valid) {
    for (std::size_t at = 1; at < draft.sentence.size(); ++at) {
      const std::pair pair(draft.sentence[at - 1], draft.sentence[at]);
      const Text joined = lexicon[pair.first].text() + lexicon[pair.second].text();
      const auto comments = [&](const Comment& comment) {
        return joined.find(comment.open) != Text::npos;
      };
      if (!spacing.fuses(pair.first, pair.second) || !std::ranges::all_of(joined, is_punctuation) ||
          std::ranges::any_of(lexicon.layout.comments, comments) || texts[pair].size() == trials) {
        continue;
      }
      Draft tight = draft;
      tight.plain[2 * at + 1].clear();
      texts[pair].push_back(tight.written(false));
    }
  }
  const std::vector entries(texts.begin(), texts.end());
  course.questioner.concurrently(entries.size(), [&](std::size_t at) {
    const std::vector<bool> answers = course.questioner.accepts(entries[at].second);
    if (std::count(answers.begin(), answers.end(), false) == 0)
      course.contacts.tolerated.insert(entries[at].first);
  });
}

// A guessed place for a number or a string may take only the plain spelling that the guess used.
void check_odd_spellings(Course& course) {
  constexpr int samples = 12;
  constexpr std::size_t trials = 3;
  Study& study = course.syntax;
  const Network& network = study.network;
  std::vector<std::pair<Sentence, std::size_t>> places;
  std::vector<Text> texts;
  for (auto& [token, spelling] : course.spellings) {
    if (course.tokenizer.lexicon[token].kind == TokenKind::word) continue;
    std::vector<Text> odd;
    for (int at = 0; at < samples; ++at) odd.push_back(spelling.sample(study.random));
    std::ranges::stable_sort(odd, std::greater{}, [](const Text& text) {
      return std::ranges::count_if(text, is_punctuation);
    });
    odd.resize(trials);
    std::erase_if(odd, [&spelling = spelling](const Text& text) { return spelling.refute(text); });
    for (const EdgeId id : network.live_edges()) {
      const Edge& edge = network.edge(id);
      if (!edge.reads(token) || !network.usable(id)) continue;
      const Sentence rest = network.shortest(edge.to);
      const Question question = study.question(edge.from, token + rest);
      const Sentence sentence = study.sentence(question);
      const std::size_t position =
          network.nonterminal(question.nonterminal).contexts[0].left.size() +
          network.state(edge.from).access.size();
      std::vector<Text> words = course.tokenizer.lexicon.spell(sentence);
      for (const Text& text : odd) {
        words[position] = text;
        places.emplace_back(sentence, position);
        texts.push_back(course.tokenizer.lexicon.write(words));
      }
    }
  }
  const std::vector<bool> answers = course.questioner.accepts(texts);
  for (std::size_t at = 0; at < places.size(); ++at) {
    if (!answers[at]) retract_token(study, places[at].first, places[at].second);
  }
  settle(study);
}

// Names that are valid while they differ, and refused when they are the same.
void look_for_unique_names(Course& course, const std::vector<Draft>& valid) {
  const Lexicon& lexicon = course.tokenizer.lexicon;
  constexpr std::size_t max_tests = 12;
  std::vector<std::pair<Text, Text>> pairs;
  for (const Draft& draft : valid) {
    std::vector<Text> same;
    for (const Token token : draft.sentence) same.push_back(lexicon[token].text());
    if (lexicon.write(same) != draft.written(false))
      pairs.emplace_back(draft.written(false), lexicon.write(same));
  }
  std::ranges::stable_sort(pairs, {}, [](const auto& pair) { return pair.first.size(); });
  for (std::size_t at = 0; at < pairs.size(); at += 1 + pairs.size() / max_tests) {
    if (course.questioner.accepts(pairs[at].second) || !course.questioner.accepts(pairs[at].first))
      continue;
    course.tokenizer.constraints.push_back(
        {"some names must differ: the same text is refused when they are equal",
         encode(pairs[at].first), encode(pairs[at].second)});
    return;
  }
}

void read_drafts(Course& course, std::size_t count, bool thorough) {
  Study& study = course.syntax;
  Questioner& questioner = course.questioner;
  for (int round = 0; round < max_proofreading_rounds && !study.network.live_edges().empty();
       ++round) {
    const Spacing spacing(course.model());
    std::vector<Draft> drafts;
    for (std::size_t at = 0; at < count; ++at) drafts.push_back(draft_of(course, spacing));
    std::vector<Text> texts;
    for (const Draft& draft : drafts) texts.push_back(draft.written(true));
    const std::vector<bool> answers = questioner.accepts(texts);
    std::vector<Draft> failed;
    std::vector<Draft> passed;
    for (std::size_t at = 0; at < count; ++at)
      (answers[at] ? passed : failed).push_back(std::move(drafts[at]));
    const bool first = thorough && round == 0;
    if (first) {
      look_for_unique_names(course, passed);
      try_touching_signs(course, spacing, passed);
    }
    std::ranges::stable_sort(failed, {}, [](const Draft& draft) { return draft.sentence.size(); });
    failed.resize(std::min(failed.size(), max_diagnoses));

    std::vector<std::optional<std::vector<bool>>> harmless(failed.size());
    questioner.concurrently(failed.size(), [&](std::size_t at) {
      if (!questioner.accepts(failed[at].written(false))) return;
      harmless[at] =
          harmless_changes(failed[at].changes.size(), [&](const std::vector<bool>& made) {
            return questioner.accepts(failed[at].written(made));
          });
    });
    bool learned = first && !course.contacts.tolerated.empty();
    for (std::size_t at = 0; at < failed.size(); ++at) {
      if (harmless[at]) {
        learned = diagnose_draft(course, failed[at], *harmless[at]) || learned;
      } else {
        refute(study, study.network.start(), failed[at].sentence);
      }
    }
    settle(study);
    if (!learned) return;
  }
}

}  // namespace

void proofread(Course& course) {
  course.syntax.thrifty = true;
  check_odd_spellings(course);
  read_drafts(course, std::clamp(course.syntax.network.live_edges().size(), min_drafts, max_drafts),
              true);
}

void proofread_briefly(Course& course) {
  if (course.tokenizer.lexicon.layout.free) read_drafts(course, min_drafts / 2, false);
}

}  // namespace gramlearn::learning
