#include "gramlearn/stored_oracle.hpp"

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <algorithm>
#include <exception>
#include <utility>

#include "oracle/answer_file.hpp"
#include "oracle/format_1.hpp"
#include "oracle/store_runs.hpp"

namespace gramlearn {

class StoredOracle::State {
 public:
  enum class Asking : std::uint8_t { verdicts, messages, again };

  State(Oracle& inner, const std::filesystem::path& path, StoreOptions options)
      : inner_(inner), options_(std::move(options)), file_(path) {
    // Also without a resume, so that unfinished runs do not pile up.
    const std::optional<AnswerFile::RunId> earlier = consolidate_runs(file_, options_.identity);
    if (!options_.resume) {
      return;
    }
    run_ = earlier;
    if (run_) {
      load();
    } else if (const std::optional<std::string> other = file_.latest_identity()) {
      throw InputError(fmt::format(
          "{}: this store holds the answers of another oracle, or of another build of it\n"
          "  stored: {}\n  now:    {}\n"
          "Drop --resume to start afresh, or name another file with --store",
          path.string(), *other, options_.identity));
    }
  }

  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() {
    if (began_run_ && std::uncaught_exceptions() > exceptions_at_start_) {
      try {
        file_.mark_failed(*run_);
      } catch (const InputError&) {
        // The error that ends the run matters more.
      }
    }
  }

  std::vector<Answer> answer(std::span<const std::string> inputs, Asking asking) {
    std::vector<Answer> answers(inputs.size());
    std::vector<std::size_t> open;
    std::vector<AnswerKey> questions;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const Digest digest = digest_of(inputs[i]);
      const AnswerKey question{digest, asking == Asking::again ? ++repeats_[digest] : 0};
      if (std::optional<Answer> found = recall(inputs[i], question, asking)) {
        answers[i] = std::move(*found);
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
      std::vector<Answer> fresh = ask_inner(part, asking);
      save(std::span(questions).subspan(done, count), fresh);
      for (std::size_t n = 0; n < count; ++n) {
        answers[open[done++]] = std::move(fresh[n]);
      }
    }
    return answers;
  }

  void finish() {
    if (run_) {
      file_.keep_only(*run_);
    }
    began_run_ = false;
  }

  [[nodiscard]] bool provisional() const { return inner_.provisional(); }

 private:
  // Messages stay in the file.
  struct Entry {
    std::int64_t row;
    Verdict verdict;
    bool from_format_1;
  };

  void load() {
    stored_.clear();
    for (const StoredAnswer& answer : file_.read(*run_)) {
      if (answer.verdict != Verdict::timeout ||
          answer.timeout_seconds >= options_.timeout_seconds) {
        stored_[answer.question] = {answer.row, answer.verdict, answer.from_format_1};
      }
    }
  }

  std::optional<Answer> recall(const std::string& input, const AnswerKey& question, Asking asking) {
    const auto found = stored_.find(question);
    if (found == stored_.end()) {
      return std::nullopt;
    }
    const Entry& entry = found->second;
    const bool needs_message = asking == Asking::messages && (entry.verdict == Verdict::reject ||
                                                              entry.verdict == Verdict::crash);
    if (entry.from_format_1 && (needs_message || may_be_a_repeat(input))) {
      return std::nullopt;
    }
    return Answer{entry.verdict, needs_message ? file_.message_in(entry.row) : ""};
  }

  // Only an input that was asked can have been repeated.
  [[nodiscard]] bool may_be_a_repeat(const std::string& input) const {
    return std::ranges::any_of(inputs_whose_repeats_alias(input), [&](const std::string& other) {
      return stored_.contains(AnswerKey{digest_of(other), 0});
    });
  }

  // A later run may want the messages, so they are always saved.
  std::vector<Answer> ask_inner(std::span<const std::string> inputs, Asking asking) {
    try {
      return asking == Asking::again ? without_messages(inner_.ask_again(inputs))
                                     : inner_.ask_with_messages(inputs);
    } catch (const AnswersWithdrawn&) {
      repeats_.clear();
      // The shortcut that misled this run has misled the earlier ones.
      for (const AnswerFile::Run& run : file_.runs_of(options_.identity)) {
        file_.drop_provisional(run.id);
      }
      if (run_) {
        load();
      }
      throw;
    }
  }

  void save(std::span<const AnswerKey> questions, const std::vector<Answer>& fresh) {
    std::vector<StoredAnswer> answers;
    for (std::size_t n = 0; n < questions.size(); ++n) {
      const Verdict verdict = fresh.at(n).verdict;
      answers.push_back({questions[n], verdict, provisional(),
                         verdict == Verdict::timeout ? options_.timeout_seconds : 0});
    }
    if (!run_) {
      run_ = file_.add_run(options_.identity);
      began_run_ = true;
    }
    file_.append(*run_, answers, fresh);
    for (const StoredAnswer& answer : answers) {
      stored_[answer.question] = {answer.row, answer.verdict, false};
    }
  }

  Oracle& inner_;
  StoreOptions options_;
  AnswerFile file_;
  std::optional<AnswerFile::RunId> run_;
  bool began_run_ = false;
  int exceptions_at_start_ = std::uncaught_exceptions();
  absl::flat_hash_map<AnswerKey, Entry> stored_;
  // How often each input has been asked again.
  absl::flat_hash_map<Digest, std::uint32_t> repeats_;
};

StoredOracle::StoredOracle(Oracle& inner, const std::filesystem::path& file, StoreOptions options)
    : state_(std::make_unique<State>(inner, file, std::move(options))) {}

StoredOracle::~StoredOracle() = default;

std::vector<Verdict> StoredOracle::ask(std::span<const std::string> inputs) {
  return verdicts_of(state_->answer(inputs, State::Asking::verdicts));
}

std::vector<Answer> StoredOracle::ask_with_messages(std::span<const std::string> inputs) {
  return state_->answer(inputs, State::Asking::messages);
}

std::vector<Verdict> StoredOracle::ask_again(std::span<const std::string> inputs) {
  return verdicts_of(state_->answer(inputs, State::Asking::again));
}

void StoredOracle::finish() { state_->finish(); }

bool StoredOracle::provisional() const { return state_->provisional(); }

}  // namespace gramlearn
