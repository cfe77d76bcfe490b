#include "oracle/process/command.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <limits>
#include <optional>
#include <utility>

#include "gramlearn/process_oracle.hpp"
#include "oracle/digest.hpp"
#include "oracle/process/posix.hpp"

namespace gramlearn {
namespace {

constexpr std::string_view input_placeholder = "@@";

bool is_file(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored);
}

bool is_executable(const std::filesystem::path& path) {
  return is_file(path) && access(path.c_str(), X_OK) == 0;
}

// Other files among the arguments may be logs or outputs, which change from run to run.
bool is_code(const std::filesystem::path& path) {
  constexpr std::array script_extensions{".awk", ".bash", ".cjs", ".jar", ".js", ".lua", ".mjs",
                                         ".php", ".pl",   ".py",  ".rb",  ".sh", ".so",  ".tcl"};
  return is_executable(path) ||
         (is_file(path) && std::ranges::count(script_extensions, path.extension().string()) > 0);
}

std::string find_program(const std::string& name) {
  if (name.find('/') == std::string::npos) {
    if (const std::optional<std::string> found = find_on_path(name)) {
      return *found;
    }
    if (is_file(name)) {
      throw OracleError(fmt::format("{0}: the oracle is not on PATH; write ./{0}", name));
    }
  } else if (is_executable(name)) {
    return name;
  } else if (is_file(name)) {
    throw OracleError(fmt::format(
        "{0}: the oracle is not executable; run chmod +x {0}, or put its interpreter before it",
        name));
  }
  throw OracleError(fmt::format("{}: the oracle was not found; {}", name,
                                name.find(' ') != std::string::npos
                                    ? "give the program and each argument as a word of its own"
                                    : "install it, or give the path of the program"));
}

std::string find_library(const std::string& name) {
  if (!is_file(name)) {
    throw OracleError(
        fmt::format("{}: the harness was not found; give the path of a shared library", name));
  }
  return std::filesystem::absolute(name);
}

std::string fingerprint(const std::filesystem::path& file) {
  const Digest digest = digest_of(read_start(file, std::numeric_limits<std::size_t>::max()));
  return fmt::format("{}[{}]", std::filesystem::canonical(file).string(), short_hex(digest));
}

// None if the line needs more of a shell than its quoting.
std::optional<std::vector<std::string>> split_plain_words(std::string_view line) {
  std::vector<std::string> words;
  bool in_word = false;
  char open_quote = 0;
  for (const char letter : line) {
    const std::string_view special = open_quote == '\''  ? ""
                                     : open_quote == '"' ? "$`\\"
                                                         : "$`\\|&;<>(){}[]*?~#!\n";
    if (special.find(letter) != std::string_view::npos) {
      return std::nullopt;
    }
    if (open_quote == 0 && (letter == ' ' || letter == '\t')) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) {
      words.emplace_back();
    }
    if (open_quote == 0 ? letter == '\'' || letter == '"' : letter == open_quote) {
      open_quote = open_quote == 0 ? letter : '\0';
    } else {
      words.back() += letter;
    }
  }
  if (open_quote != 0) {
    throw InputError(fmt::format("{}: the quote {} is not closed; close it", line, open_quote));
  }
  const bool assigns = !words.empty() && words[0].find('=') != std::string::npos;
  return assigns ? std::nullopt : std::optional(words);
}

}  // namespace

std::optional<std::string> find_on_path(const std::string& name) {
  const char* variable = std::getenv("PATH");
  const std::string folders = variable != nullptr ? variable : "/usr/bin:/bin";
  for (std::size_t start = 0; start <= folders.size();) {
    const std::size_t end = std::min(folders.find(':', start), folders.size());
    const auto candidate = std::filesystem::path(folders.substr(start, end - start)) / name;
    if (is_executable(candidate)) {
      return candidate;
    }
    start = end + 1;
  }
  return std::nullopt;
}

Command::Command(std::vector<std::string> words, Kind kind) : words_(std::move(words)) {
  if (words_.empty() || words_[0].empty()) {
    throw OracleError("no oracle was given; name a program that exits with 0 for a valid input");
  }
  program_ = kind == Kind::library ? find_library(words_[0]) : find_program(words_[0]);
}

bool Command::names_input() const {
  return std::any_of(words_.begin() + 1, words_.end(), [](const std::string& word) {
    return word.find(input_placeholder) != std::string::npos;
  });
}

std::vector<std::string> Command::words_for(const std::string& input_file) const {
  std::vector<std::string> words = words_;
  for (std::string& word : std::span(words).subspan(1)) {
    for (std::size_t at = word.find(input_placeholder); at != std::string::npos;
         at = word.find(input_placeholder, at + input_file.size())) {
      word.replace(at, input_placeholder.size(), input_file);
    }
  }
  return words;
}

std::vector<std::filesystem::path> Command::code_files() const {
  std::vector<std::filesystem::path> files{program_};
  std::copy_if(words_.begin() + 1, words_.end(), std::back_inserter(files), is_code);
  return files;
}

std::string Command::identity() const {
  // One file may be several programs, each under its own name.
  std::string identity = fmt::format("{}={}", std::filesystem::path(program_).filename().string(),
                                     fingerprint(program_));
  for (const std::string& word : std::span(words_).subspan(1)) {
    identity += is_code(word) ? " " + fingerprint(word) : fmt::format(" {:?}", word);
  }
  return identity;
}

std::vector<std::string> split_command(std::string_view line) {
  return split_plain_words(line).value_or(
      std::vector<std::string>{"/bin/sh", "-c", std::string(line)});
}

}  // namespace gramlearn
