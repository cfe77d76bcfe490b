// Answers are only ever appended, in a write-ahead log that is not synced at each commit: a batch
// costs one write and survives kill -9, and a power cut loses the last batches but never the file.
// SQLite checks its pages' structure and not their content, so each row carries its own checksum.

#include "oracle/answer_file.hpp"

#include <fmt/core.h>
#include <sqlite3.h>

#include <utility>

namespace gramlearn {
namespace {

constexpr int store_application_id = 0x67726c6e;  // "grln"
constexpr int store_version = 1;

constexpr const char* store_schema = R"(
CREATE TABLE oracles(id INTEGER PRIMARY KEY, identity BLOB NOT NULL);
CREATE TABLE answers(oracle INTEGER NOT NULL, question BLOB NOT NULL, verdict INTEGER NOT NULL,
                     provisional INTEGER NOT NULL, timeout REAL NOT NULL, checksum INTEGER NOT NULL);
)";

int checksum_of(const Digest& question, std::int64_t verdict, bool provisional) {
  const Digest digest = digest_of(bytes_of(question),
                                  static_cast<std::uint64_t>(verdict) * 2 + (provisional ? 1 : 0));
  return digest[0] << 16 | digest[1] << 8 | digest[2];
}

std::string_view column_bytes(sqlite3_stmt* statement, int column) {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement, column));
  return {bytes, static_cast<std::size_t>(sqlite3_column_bytes(statement, column))};
}

void bind_bytes(sqlite3_stmt* statement, int parameter, std::string_view bytes) {
  sqlite3_bind_blob64(statement, parameter, bytes.data(), bytes.size(), SQLITE_STATIC);
}

}  // namespace

class AnswerFile::Transaction {
 public:
  explicit Transaction(AnswerFile& file) : file_(file) { file_.step(file_.begin_); }
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction() {
    if (sqlite3_get_autocommit(file_.database_.get()) == 0) {
      sqlite3_exec(file_.database_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
    }
  }

  void commit() { file_.step(file_.commit_); }

 private:
  AnswerFile& file_;
};

void AnswerFile::Closer::operator()(sqlite3* database) const { sqlite3_close(database); }
void AnswerFile::Closer::operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }

AnswerFile::AnswerFile(std::filesystem::path path) : path_(std::move(path)) {
  // An absolute name is never taken for ":memory:" or a URI.
  sqlite3* opened = nullptr;
  const int code = sqlite3_open(std::filesystem::absolute(path_).c_str(), &opened);
  database_.reset(opened);
  if (code != SQLITE_OK) {
    fail(code);
  }
  execute("PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = NORMAL");
  begin_ = prepare("BEGIN EXCLUSIVE");
  commit_ = prepare("COMMIT");
  check_format();
  execute("PRAGMA journal_mode = WAL");
  insert_ = prepare("INSERT INTO answers VALUES(?, ?, ?, ?, ?, ?)");
}

void AnswerFile::check_format() {
  // SQLite takes a file of one byte for an empty database, and would overwrite it.
  std::error_code ignored;
  if (std::filesystem::file_size(path_, ignored) == 1) {
    fail(SQLITE_NOTADB);
  }
  Transaction transaction(*this);
  const std::string application = first_value("PRAGMA application_id");
  if (application == "0" && first_value("SELECT count(*) FROM sqlite_schema") == "0") {
    execute(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}; {}",
                        store_application_id, store_version, store_schema));
  } else if (application != std::to_string(store_application_id)) {
    fail(SQLITE_NOTADB);
  } else if (const std::string version = first_value("PRAGMA user_version");
             version != std::to_string(store_version)) {
    throw InputError(fmt::format(
        "{}: this store has format {}, and this release reads format {}; upgrade gramlearn or name "
        "another file with --store",
        path_.string(), version, store_version));
  } else if (first_value("PRAGMA quick_check(1)") != "ok") {
    fail(SQLITE_CORRUPT);
  }
  transaction.commit();
}

std::optional<AnswerFile::OracleId> AnswerFile::find(const std::string& identity) {
  const Statement select = prepare("SELECT id FROM oracles WHERE identity = ?");
  bind_bytes(select.get(), 1, identity);
  return step(select) ? std::optional<OracleId>(sqlite3_column_int64(select.get(), 0))
                      : std::nullopt;
}

std::optional<std::string> AnswerFile::latest_identity() {
  const Statement select = prepare("SELECT identity FROM oracles ORDER BY id DESC LIMIT 1");
  return step(select) ? std::optional<std::string>(column_bytes(select.get(), 0)) : std::nullopt;
}

std::vector<StoredAnswer> AnswerFile::read(OracleId oracle) {
  const Statement select =
      prepare(fmt::format("SELECT question, verdict, provisional, timeout, checksum FROM answers "
                          "WHERE oracle = {} ORDER BY rowid",
                          oracle));
  std::vector<StoredAnswer> answers;
  while (step(select)) {
    StoredAnswer answer{};
    const std::string_view question = column_bytes(select.get(), 0);
    question.copy(reinterpret_cast<char*>(answer.question.data()), answer.question.size());
    const std::int64_t verdict = sqlite3_column_int64(select.get(), 1);
    answer.provisional = sqlite3_column_int(select.get(), 2) != 0;
    answer.timeout_seconds = sqlite3_column_double(select.get(), 3);
    if (verdict < 0 || verdict > static_cast<int>(Verdict::crash) ||
        sqlite3_column_int(select.get(), 4) !=
            checksum_of(answer.question, verdict, answer.provisional)) {
      fail(SQLITE_CORRUPT);
    }
    answer.verdict = static_cast<Verdict>(verdict);
    answers.push_back(answer);
  }
  return answers;
}

AnswerFile::OracleId AnswerFile::replace(const std::string& identity,
                                         std::span<const StoredAnswer> answers) {
  Transaction transaction(*this);
  if (const std::optional<OracleId> old = find(identity)) {
    execute(fmt::format(
        "DELETE FROM answers WHERE oracle = {0}; DELETE FROM oracles WHERE id = {0}", *old));
  }
  const Statement add = prepare("INSERT INTO oracles(identity) VALUES(?)");
  bind_bytes(add.get(), 1, identity);
  step(add);
  const OracleId oracle = sqlite3_last_insert_rowid(database_.get());
  insert(oracle, answers);
  transaction.commit();
  return oracle;
}

void AnswerFile::append(OracleId oracle, std::span<const StoredAnswer> answers) {
  Transaction transaction(*this);
  insert(oracle, answers);
  transaction.commit();
}

void AnswerFile::drop_provisional(OracleId oracle) {
  execute(fmt::format("DELETE FROM answers WHERE oracle = {} AND provisional", oracle));
}

void AnswerFile::insert(OracleId oracle, std::span<const StoredAnswer> answers) {
  for (const StoredAnswer& answer : answers) {
    const auto verdict = static_cast<int>(answer.verdict);
    sqlite3_bind_int64(insert_.get(), 1, oracle);
    bind_bytes(insert_.get(), 2, bytes_of(answer.question));
    sqlite3_bind_int(insert_.get(), 3, verdict);
    sqlite3_bind_int(insert_.get(), 4, answer.provisional ? 1 : 0);
    sqlite3_bind_double(insert_.get(), 5, answer.timeout_seconds);
    sqlite3_bind_int(insert_.get(), 6, checksum_of(answer.question, verdict, answer.provisional));
    step(insert_);
  }
}

AnswerFile::Statement AnswerFile::prepare(const std::string& sql) {
  sqlite3_stmt* statement = nullptr;
  const int code = sqlite3_prepare_v2(database_.get(), sql.c_str(), -1, &statement, nullptr);
  if (code != SQLITE_OK) {
    fail(code);
  }
  return Statement(statement);
}

bool AnswerFile::step(const Statement& statement) {
  const int code = sqlite3_step(statement.get());
  if (code == SQLITE_ROW) {
    return true;
  }
  sqlite3_reset(statement.get());
  if (code != SQLITE_DONE) {
    fail(code);
  }
  return false;
}

void AnswerFile::execute(const std::string& sql) {
  const int code = sqlite3_exec(database_.get(), sql.c_str(), nullptr, nullptr, nullptr);
  if (code != SQLITE_OK) {
    fail(code);
  }
}

std::string AnswerFile::first_value(const std::string& sql) {
  const Statement statement = prepare(sql);
  return step(statement) ? std::string(column_bytes(statement.get(), 0)) : std::string();
}

void AnswerFile::fail(int code) const {
  const std::string place = path_.string() + ": ";
  switch (code) {
    case SQLITE_BUSY:
    case SQLITE_LOCKED:
      throw InputError(place +
                       "another run is using this store; wait for it, or name another file with "
                       "--store");
    case SQLITE_NOTADB:
      throw InputError(place +
                       "this is not an answer store, or it is damaged; move it away, or name "
                       "another file with --store");
    case SQLITE_CORRUPT:
    case SQLITE_ERROR:
      throw InputError(place +
                       "this store is damaged; move it away to start afresh, or name another file "
                       "with --store");
    case SQLITE_FULL:
    case SQLITE_IOERR:
      throw InputError(place +
                       "cannot write to the store, as the disk is full or failing; the answers so "
                       "far are kept, so free some space and run again with --resume");
    default:
      throw InputError(fmt::format("{}cannot use the store ({}); name a writable file with --store",
                                   place, sqlite3_errstr(code)));
  }
}

}  // namespace gramlearn
