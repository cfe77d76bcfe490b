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

void save_grammar(const Grammar& grammar, const std::filesystem::path& path) {
  check_grammar_extension(path);
  const bool is_json = lower_case_extension(path) == ".json";
  write_file(path, is_json ? write_json(grammar) : write_ebnf(grammar));
}

}  // namespace gramlearn
