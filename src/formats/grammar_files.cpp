#include <algorithm>

#include "gramlearn/errors.hpp"
#include "gramlearn/files.hpp"
#include "gramlearn/formats.hpp"
#include "gramlearn/import.hpp"

namespace gramlearn {
namespace {

std::string lower_case_extension(const std::filesystem::path& path) {
  std::string extension = path.extension().string();
  std::ranges::transform(extension, extension.begin(), [](char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  });
  return extension;
}

bool is_export_only(std::string_view extension) {
  return extension == ".g4" || extension == ".lark" || extension == ".py";
}

std::string text_to_save(const Grammar& grammar, const std::filesystem::path& path) {
  check_grammar_extension(path);
  const bool is_json = lower_case_extension(path) == ".json";
  std::string text = is_json ? write_json(grammar, JsonRules::all) : write_ebnf(grammar);
  check_readable(text, is_json, path.native());
  return text;
}

std::filesystem::path back_up(const std::filesystem::path& path, const std::string& content) {
  // The extension gives the format, so a backup of JSON needs it too.
  const std::string ending = lower_case_extension(path) == ".json" ? ".json" : "";
  for (std::size_t number = 1;; ++number) {
    std::filesystem::path backup = path.native() + ".backup-" + std::to_string(number) + ending;
    std::error_code absent;
    if (!exists(symlink_status(backup, absent))) {
      write_file(backup, content);
      permissions(backup, status(path, absent).permissions(), absent);
      return backup;
    }
    if (is_regular_file(symlink_status(backup)) && file_size(backup) == content.size() &&
        read_file(backup, content.size()) == content) {
      return backup;
    }
  }
}

}  // namespace

Grammar load_grammar(const std::filesystem::path& path) {
  const std::string text = read_file(path, limits::grammar_bytes);
  const std::string extension = lower_case_extension(path);
  if (extension == ".json") {
    const auto read = is_fuzzer_json(text, path.native()) ? read_fuzzer_json : read_json;
    return read(text, path.native());
  }
  if (extension == ".gbnf") {
    return read_gbnf(text, path.native());
  }
  if (extension == ".abnf") {
    return read_abnf(text, path.native());
  }
  if (is_export_only(extension)) {
    throw InputError(path.native() +
                     ": this format can be written but not read; give a grammar in .ebnf, .json, "
                     ".gbnf or .abnf");
  }
  return read_ebnf(text, path.native());
}

void check_grammar_extension(const std::filesystem::path& path) {
  const std::string extension = lower_case_extension(path);
  if (extension == ".gbnf" || extension == ".abnf" || is_export_only(extension)) {
    throw InputError(path.native() +
                     ": a grammar is saved as .ebnf or .json; save it so, then convert it with "
                     "export");
  }
}

void check_readable(std::string_view text, bool is_json, std::string_view target) {
  try {
    (is_json ? read_json : read_ebnf)(text, "the text");
  } catch (const InputError& error) {
    throw InputError(std::string(target) + ": not written, since it could not be read back" +
                     (is_json ? " (.ebnf is the smaller format): " : ": ") + error.what());
  }
}

void save_grammar(const Grammar& grammar, const std::filesystem::path& path) {
  write_file(path, text_to_save(grammar, path));
}

std::optional<std::filesystem::path> save_grammar_with_backup(const Grammar& grammar,
                                                              const std::filesystem::path& path) {
  const std::string text = text_to_save(grammar, path);
  std::optional<std::filesystem::path> backup;
  if (std::error_code absent; !is_stream(path) && is_regular_file(path, absent)) {
    if (const std::string old = read_file(path, limits::corpus_bytes);
        !old.empty() && old != text) {
      backup = back_up(path, old);
    }
  }
  write_file(path, text);
  return backup;
}

}  // namespace gramlearn
