#include "oracle/store_runs.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>

namespace gramlearn {

std::optional<AnswerFile::RunId> consolidate_runs(AnswerFile& file, const std::string& identity) {
  const std::vector<AnswerFile::Run> runs = file.runs_of(identity);
  if (runs.empty()) {
    return std::nullopt;
  }
  absl::flat_hash_map<AnswerKey, Verdict> known;
  const auto learn = [&](const std::vector<StoredAnswer>& answers) {
    for (const StoredAnswer& answer : answers) {
      known[answer.question] = answer.verdict;
    }
  };
  const auto contradicts = [&](const StoredAnswer& answer) {
    const auto found = known.find(answer.question);
    return found != known.end() && found->second != answer.verdict &&
           found->second != Verdict::timeout && answer.verdict != Verdict::timeout;
  };
  if (runs.size() > 1) {
    learn(file.read(runs[0].id));
  }
  for (const auto& [other, suspect] : std::span(runs).subspan(1)) {
    const std::vector<StoredAnswer> answers = file.read(other);
    if (!suspect && std::ranges::none_of(answers, contradicts)) {
      file.merge(other, runs[0].id);
      learn(answers);
    }
  }
  return runs[0].id;
}

}  // namespace gramlearn
