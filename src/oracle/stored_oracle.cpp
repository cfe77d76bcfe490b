#include "gramlearn/stored_oracle.hpp"

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "oracle/answer_file.hpp"

namespace gramlearn {

class StoredOracle::State {
 public:
  State(Oracle& inner, const std::filesystem::path& path, StoreOptions options)
      : inner_(inner), options_(std::move(options)), file_(path) {
    if (!options_.resume) {
      return;
    }
    id_ = file_.find(options_.identity);
    if (id_) {
      load();
    } else if (const std::optional<std::string> other = file_.latest_identity()) {
      throw InputError(fmt::format(
          "{}: this store holds the answers of another oracle, or of another build of it\n"
          "  stored: {}\n  now:    {}\n"
          "Drop --resume to start afresh, or name another file with --store",
          path.string(), *other, options_.identity));
    }
  }

  std::vector<Verdict> answer(std::span<const std::string> inputs, bool again) {
    std::vector<Verdict> verdicts(inputs.size());
    std::vector<std::size_t> open;
    std::vector<Digest> questions;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      Digest question = digest_of(inputs[i]);
      if (again) {
        question = digest_of(inputs[i], ++repeats_[question]);
      }
      if (const auto found = stored_.find(question); found != stored_.end()) {
        verdicts[i] = found->second;
      } else {
        open.push_back(i);
        questions.push_back(question);
      }
    }
    for (std::size_t done = 0; done < open.size();) {
      const std::size_t count = std::clamp<std::size_t>(options_.max_batch, 1, open.size() - done);
      std::vector<std::string> part;
      for (const std::size_t i : std::span(open).subspan(done, count)) {
        part.push_back(inputs[i]);
      }
      const std::vector<Verdict> fresh = ask_inner(part, again);
      save(std::span(questions).subspan(done, count), fresh);
      for (std::size_t n = 0; n < count; ++n) {
        verdicts[open[done++]] = fresh.at(n);
      }
    }
    return verdicts;
  }

  [[nodiscard]] bool provisional() const { return inner_.provisional(); }

 private:
  void load() {
    stored_.clear();
    for (const StoredAnswer& answer : file_.read(*id_)) {
      if (answer.verdict != Verdict::timeout ||
          answer.timeout_seconds >= options_.timeout_seconds) {
        stored_[answer.question] = answer.verdict;
      }
    }
  }

  std::vector<Verdict> ask_inner(std::span<const std::string> inputs, bool again) {
    try {
      return again ? inner_.ask_again(inputs) : inner_.ask(inputs);
    } catch (const AnswersWithdrawn&) {
      repeats_.clear();
      if (id_) {
        file_.drop_provisional(*id_);
        load();
      }
      throw;
    }
  }

  void save(std::span<const Digest> questions, const std::vector<Verdict>& verdicts) {
    std::vector<StoredAnswer> answers;
    for (std::size_t n = 0; n < questions.size(); ++n) {
      const Verdict verdict = verdicts.at(n);
      answers.push_back({questions[n], verdict, provisional(),
                         verdict == Verdict::timeout ? options_.timeout_seconds : 0});
      stored_[questions[n]] = verdict;
    }
    if (id_) {
      file_.append(*id_, answers);
    } else {
      id_ = file_.replace(options_.identity, answers);
    }
  }

  Oracle& inner_;
  StoreOptions options_;
  AnswerFile file_;
  std::optional<AnswerFile::OracleId> id_;
  absl::flat_hash_map<Digest, Verdict> stored_;
  // How often each input has been asked again. The count seeds the digest of the repeat.
  absl::flat_hash_map<Digest, std::uint64_t> repeats_;
};

StoredOracle::StoredOracle(Oracle& inner, const std::filesystem::path& file, StoreOptions options)
    : state_(std::make_unique<State>(inner, file, std::move(options))) {}

StoredOracle::~StoredOracle() = default;

std::vector<Verdict> StoredOracle::ask(std::span<const std::string> inputs) {
  return state_->answer(inputs, false);
}

std::vector<Verdict> StoredOracle::ask_again(std::span<const std::string> inputs) {
  return state_->answer(inputs, true);
}

bool StoredOracle::provisional() const { return state_->provisional(); }

}  // namespace gramlearn
