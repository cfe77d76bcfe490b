#include <algorithm>

#include "gramlearn/files.hpp"
#include "gramlearn/formats.hpp"

namespace gramlearn {
namespace {

std::string lower_case_extension(const std::filesystem::path& path) {
  std::string extension = path.extension().string();
  std::ranges::transform(extension, extension.begin(), [](char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  });
  return extension;
}

}  // namespace

Grammar load_grammar(const std::filesystem::path& path) {
  const std::string text = read_file(path, limits::grammar_bytes);
  const std::string extension = lower_case_extension(path);
  if (extension == ".json") {
    return read_json(text, path.native());
  }
  return read_ebnf(text, path.native());
}

void save_grammar(const Grammar& grammar, const std::filesystem::path& path) {
  const bool is_json = lower_case_extension(path) == ".json";
  write_file(path, is_json ? write_json(grammar) : write_ebnf(grammar));
}

}  // namespace gramlearn
