#include <absl/strings/str_split.h>
#include <unistd.h>

#include <cstdlib>

#include "gramlearn/program.hpp"

namespace gramlearn {
namespace {

std::vector<std::string> shell_words(const std::string& text) {
  return absl::StrSplit(text, absl::ByAnyChar(" \t\r\n;|&<>()'\"`="), absl::SkipEmpty());
}

bool may_run(const std::filesystem::path& file) { return access(file.c_str(), X_OK) == 0; }

// The files that a word may stand for: itself, or a program on PATH.
std::vector<std::filesystem::path> files_named(const std::string& word) {
  std::vector<std::filesystem::path> files{word};
  if (const char* path = std::getenv("PATH"); path != nullptr && word.find('/') == word.npos) {
    for (const auto folder : absl::StrSplit(path, ':')) {
      if (const auto file = std::filesystem::path(std::string(folder)) / word; may_run(file)) {
        files.push_back(file);
      }
    }
  }
  std::erase_if(files, [](const std::filesystem::path& file) {
    std::error_code absent;
    return !is_regular_file(file, absent);
  });
  return files;
}

// Empty for anything but a small script.
std::string script_text(const std::filesystem::path& file) {
  constexpr std::size_t max_script_bytes = 1U << 14U;
  try {
    const std::string text = read_file(file, max_script_bytes);
    return text.starts_with("#!") || file.extension() == ".sh" ? text : "";
  } catch (const InputError&) {
    return "";
  }
}

void declare_word(FileRoles& files, const std::string& word) {
  for (const std::filesystem::path& file : files_named(word)) {
    files.reads(file, "a file of the oracle");
    for (const std::string& inner : shell_words(script_text(file))) {
      for (const std::filesystem::path& program : files_named(inner)) {
        if (may_run(program)) {
          files.reads(program, "a program that the oracle's script names");
        }
      }
    }
  }
}

}  // namespace

void declare_command(FileRoles& files, std::span<const std::string> command) {
  for (std::size_t at = 0; at < command.size(); ++at) {
    const std::string& word = command[at];
    declare_word(files, word);
    if (at >= 2 && command[at - 2].ends_with("sh") && command[at - 1].starts_with('-') &&
        command[at - 1].ends_with('c')) {
      for (const std::string& part : shell_words(word)) {
        declare_word(files, part);
      }
    } else if (const std::size_t equals = word.find('='); equals != word.npos) {
      declare_word(files, word.substr(equals + 1));
    }
  }
}

void declare_store(FileRoles& files, const std::filesystem::path& store) {
  for (const char* ending : {"", "-wal", "-shm", "-journal"}) {
    files.writes(store.native() + ending, "the answer store");
  }
}

}  // namespace gramlearn
