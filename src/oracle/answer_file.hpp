#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "gramlearn/oracle.hpp"
#include "oracle/digest.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace gramlearn {

// An input's digest, and which repeat of the question this is; 0 is the first asking.
using AnswerKey = std::pair<Digest, std::uint32_t>;

struct StoredAnswer {
  AnswerKey question;
  Verdict verdict;
  bool provisional = false;
  // The limit that a timeout passed.
  double timeout_seconds = 0;
  // Written in format 1, which kept no messages and whose repeats pass for first askings.
  bool from_format_1 = false;
  std::int64_t row = 0;
};

// The SQLite file behind StoredOracle, locked for as long as this lives. It holds the answers of
// any number of runs, each under its oracle's identity. Every failure throws InputError.
class AnswerFile {
 public:
  using RunId = std::int64_t;
  struct Run {
    RunId id;
    // It failed, after accepting nothing or everything, as a broken oracle does.
    bool suspect;
  };

  explicit AnswerFile(std::filesystem::path path);

  // Those that failed come last, suspect ones last of all; otherwise the latest is first.
  std::vector<Run> runs_of(const std::string& identity);
  // The identity that was stored last.
  std::optional<std::string> latest_identity();
  // Oldest first.
  std::vector<StoredAnswer> read(RunId run);
  std::string message_in(std::int64_t row);

  // Each of these is one transaction.
  RunId add_run(const std::string& identity);
  // Takes one message for each answer, and fills in the rows.
  void append(RunId run, std::span<StoredAnswer> answers, std::span<const Answer> messages);
  void drop_provisional(RunId run);
  // Where both have an answer, that of `into` stays.
  void merge(RunId run, RunId into);
  void mark_failed(RunId run);
  // Drops the other runs of the same oracle.
  void keep_only(RunId run);

 private:
  struct Closer {
    void operator()(sqlite3* database) const;
    void operator()(sqlite3_stmt* statement) const;
  };
  using Statement = std::unique_ptr<sqlite3_stmt, Closer>;
  class Transaction;

  void check_format();
  void migrate_from_format_1();
  std::vector<StoredAnswer> read_where(const std::string& condition);

  Statement prepare(const std::string& sql);
  // True if there is a row to read.
  bool step(const Statement& statement);
  void execute(const std::string& sql);
  std::string first_value(const std::string& sql);
  [[noreturn]] void fail(int code) const;

  std::filesystem::path path_;
  std::unique_ptr<sqlite3, Closer> database_;
  Statement begin_;
  Statement commit_;
  Statement insert_;
  Statement select_message_;
};

}  // namespace gramlearn
