// Answers are only ever appended, in a write-ahead log that is not synced at each commit: a batch
// costs one write and survives kill -9, and a power cut loses the last batches but never the file.
// SQLite checks its pages' structure and not their content, so each row carries its own checksum.

#include "oracle/answer_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sqlite3.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>
#include <utility>

namespace gramlearn {
namespace {

constexpr int store_application_id = 0x67726c6e;  // "grln"
constexpr int store_version = 2;

// A new store is one of format 1, migrated. A row of `oracles` is one run of an oracle.
constexpr const char* format_1_schema = R"(
CREATE TABLE oracles(id INTEGER PRIMARY KEY, identity BLOB NOT NULL);
CREATE TABLE answers(oracle INTEGER NOT NULL, question BLOB NOT NULL, verdict INTEGER NOT NULL,
                     provisional INTEGER NOT NULL, timeout REAL NOT NULL, checksum INTEGER NOT NULL);
)";

constexpr const char* format_2_changes = R"(
ALTER TABLE oracles ADD COLUMN failed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE answers ADD COLUMN repeat INTEGER NOT NULL DEFAULT 0;
ALTER TABLE answers ADD COLUMN message BLOB;
PRAGMA user_version = 2;
)";

int checksum_of(const StoredAnswer& answer, std::string_view message) {
  std::string covered(bytes_of(answer.question.first));
  if (!answer.from_format_1) {
    covered += fmt::format("{} {}", answer.question.second, message);
  }
  const Digest digest = digest_of(
      covered, static_cast<std::uint64_t>(answer.verdict) * 2 + (answer.provisional ? 1 : 0));
  return digest[0] << 16 | digest[1] << 8 | digest[2];
}

std::string_view column_bytes(sqlite3_stmt* statement, int column) {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement, column));
  return {bytes, static_cast<std::size_t>(sqlite3_column_bytes(statement, column))};
}

void bind_bytes(sqlite3_stmt* statement, int parameter, std::string_view bytes) {
  sqlite3_bind_blob64(statement, parameter, bytes.data(), bytes.size(), SQLITE_STATIC);
}

// SQLite reports a file system without locks as a busy file or a failing disk. The test needs a
// file of its own, as closing the store would drop the locks that this process holds on it.
std::optional<std::string> why_locks_fail(const std::filesystem::path& store) {
  std::error_code ignored;
  std::string name = weakly_canonical(store, ignored).string() + "-XXXXXX";
  const int fd = mkostemp(name.data(), O_CLOEXEC);
  if (fd < 0) {
    return std::nullopt;
  }
  const struct flock whole{.l_type = F_WRLCK};
  const int error = fcntl(fd, F_SETLK, &whole) == 0 ? 0 : errno;
  close(fd);
  unlink(name.c_str());
  return error == 0 ? std::nullopt : std::optional(std::generic_category().message(error));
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
  insert_ = prepare("INSERT INTO answers VALUES(?, ?, ?, ?, ?, ?, ?, ?)");
  select_message_ = prepare("SELECT message FROM answers WHERE rowid = ?");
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
    execute(fmt::format("PRAGMA application_id = {}; {}", store_application_id, format_1_schema));
    migrate_from_format_1();
  } else if (application != std::to_string(store_application_id)) {
    fail(SQLITE_NOTADB);
  } else if (const std::string version = first_value("PRAGMA user_version");
             version != "1" && version != std::to_string(store_version)) {
    throw InputError(fmt::format(
        "{}: this store has format {}, and this release reads up to {}; upgrade gramlearn or name "
        "another file with --store",
        path_.string(), version, store_version));
  } else if (first_value("PRAGMA quick_check(1)") != "ok") {
    fail(SQLITE_CORRUPT);
  } else if (version == "1") {
    migrate_from_format_1();
  }
  transaction.commit();
}

void AnswerFile::migrate_from_format_1() {
  execute(format_2_changes);
  // Damage must show while the transaction can still leave the file as it was.
  read_where("true");
}

std::vector<AnswerFile::Run> AnswerFile::runs_of(const std::string& identity) {
  const Statement select =
      prepare("SELECT id, failed = 2 FROM oracles WHERE identity = ? ORDER BY failed, id DESC");
  bind_bytes(select.get(), 1, identity);
  std::vector<Run> runs;
  while (step(select)) {
    runs.push_back(
        {sqlite3_column_int64(select.get(), 0), sqlite3_column_int(select.get(), 1) != 0});
  }
  return runs;
}

std::optional<std::string> AnswerFile::latest_identity() {
  const Statement select = prepare("SELECT identity FROM oracles ORDER BY id DESC LIMIT 1");
  return step(select) ? std::optional<std::string>(column_bytes(select.get(), 0)) : std::nullopt;
}

std::vector<StoredAnswer> AnswerFile::read(RunId run) {
  return read_where(fmt::format("oracle = {}", run));
}

std::vector<StoredAnswer> AnswerFile::read_where(const std::string& condition) {
  const Statement select = prepare(
      "SELECT question, verdict, provisional, timeout, checksum, repeat, message, rowid "
      "FROM answers WHERE " +
      condition + " ORDER BY rowid");
  std::vector<StoredAnswer> answers;
  for (sqlite3_stmt* row = select.get(); step(select);) {
    StoredAnswer answer{};
    auto& [digest, repeat] = answer.question;
    column_bytes(row, 0).copy(reinterpret_cast<char*>(digest.data()), digest.size());
    const std::int64_t verdict = sqlite3_column_int64(row, 1);
    answer.verdict = static_cast<Verdict>(verdict);
    answer.provisional = sqlite3_column_int(row, 2) != 0;
    answer.timeout_seconds = sqlite3_column_double(row, 3);
    repeat = static_cast<std::uint32_t>(sqlite3_column_int64(row, 5));
    answer.from_format_1 = sqlite3_column_type(row, 6) == SQLITE_NULL;
    answer.row = sqlite3_column_int64(row, 7);
    if (verdict < 0 || verdict > static_cast<int>(Verdict::crash) ||
        sqlite3_column_int(row, 4) != checksum_of(answer, column_bytes(row, 6))) {
      fail(SQLITE_CORRUPT);
    }
    answers.push_back(answer);
  }
  return answers;
}

std::string AnswerFile::message_in(std::int64_t row) {
  sqlite3_bind_int64(select_message_.get(), 1, row);
  std::string message(step(select_message_) ? column_bytes(select_message_.get(), 0) : "");
  sqlite3_reset(select_message_.get());
  return message;
}

AnswerFile::RunId AnswerFile::add_run(const std::string& identity) {
  const Statement add = prepare("INSERT INTO oracles(identity) VALUES(?)");
  bind_bytes(add.get(), 1, identity);
  step(add);
  return sqlite3_last_insert_rowid(database_.get());
}

void AnswerFile::append(RunId run, std::span<StoredAnswer> answers,
                        std::span<const Answer> messages) {
  Transaction transaction(*this);
  for (std::size_t n = 0; n < answers.size(); ++n) {
    StoredAnswer& answer = answers[n];
    sqlite3_bind_int64(insert_.get(), 1, run);
    bind_bytes(insert_.get(), 2, bytes_of(answer.question.first));
    sqlite3_bind_int(insert_.get(), 3, static_cast<int>(answer.verdict));
    sqlite3_bind_int(insert_.get(), 4, answer.provisional ? 1 : 0);
    sqlite3_bind_double(insert_.get(), 5, answer.timeout_seconds);
    sqlite3_bind_int(insert_.get(), 6, checksum_of(answer, messages[n].message));
    sqlite3_bind_int64(insert_.get(), 7, answer.question.second);
    bind_bytes(insert_.get(), 8, messages[n].message);
    step(insert_);
    answer.row = sqlite3_last_insert_rowid(database_.get());
  }
  transaction.commit();
}

void AnswerFile::drop_provisional(RunId run) {
  execute(fmt::format("DELETE FROM answers WHERE oracle = {} AND provisional", run));
}

void AnswerFile::merge(RunId run, RunId into) {
  Transaction transaction(*this);
  execute(
      fmt::format("DELETE FROM answers WHERE oracle = {0} AND (question, repeat) IN "
                  "  (SELECT question, repeat FROM answers WHERE oracle = {1});"
                  "UPDATE answers SET oracle = {1} WHERE oracle = {0};"
                  "DELETE FROM oracles WHERE id = {0}",
                  run, into));
  transaction.commit();
}

void AnswerFile::mark_failed(RunId run) {
  execute(fmt::format(
      "UPDATE oracles SET failed = "
      "  (SELECT iif(count(DISTINCT verdict = 0) = 2, 1, 2) FROM answers WHERE oracle = {0}) "
      "WHERE id = {0}",
      run));
}

void AnswerFile::keep_only(RunId run) {
  const std::string others = fmt::format(
      "(SELECT id FROM oracles WHERE id != {0} AND identity = "
      "  (SELECT identity FROM oracles WHERE id = {0}))",
      run);
  Transaction transaction(*this);
  execute(
      fmt::format("DELETE FROM answers WHERE oracle IN {0}; DELETE FROM oracles WHERE id IN {0};"
                  "UPDATE oracles SET failed = 0 WHERE id = {1}",
                  others, run));
  transaction.commit();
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
  if (const auto cause =
          code == SQLITE_BUSY || code == SQLITE_IOERR ? why_locks_fail(path_) : std::nullopt) {
    throw InputError(fmt::format(
        "{}cannot lock the store, as file locks do not work on its file system ({}); name a file "
        "on a local disk with --store",
        place, *cause));
  }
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
