#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gramlearn/oracle.hpp"
#include "oracle/digest.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace gramlearn {

struct StoredAnswer {
  Digest question;
  Verdict verdict;
  bool provisional = false;
  // The limit that a timeout passed.
  double timeout_seconds = 0;
};

// The SQLite file behind StoredOracle, locked for as long as this lives. It holds the answers of
// any number of oracles, each under its identity. Every failure throws InputError.
class AnswerFile {
 public:
  using OracleId = std::int64_t;

  explicit AnswerFile(std::filesystem::path path);

  std::optional<OracleId> find(const std::string& identity);
  // The identity that was stored last.
  std::optional<std::string> latest_identity();
  // Oldest first.
  std::vector<StoredAnswer> read(OracleId oracle);

  // Each of these is one transaction. `replace` drops what was stored under the identity before.
  OracleId replace(const std::string& identity, std::span<const StoredAnswer> answers);
  void append(OracleId oracle, std::span<const StoredAnswer> answers);
  void drop_provisional(OracleId oracle);

 private:
  struct Closer {
    void operator()(sqlite3* database) const;
    void operator()(sqlite3_stmt* statement) const;
  };
  using Statement = std::unique_ptr<sqlite3_stmt, Closer>;
  class Transaction;

  void check_format();
  void insert(OracleId oracle, std::span<const StoredAnswer> answers);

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
};

}  // namespace gramlearn
