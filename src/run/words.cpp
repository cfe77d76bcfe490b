#include "gramlearn/words.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <optional>

#include "formats/byte_order_mark.hpp"
#include "gramlearn/files.hpp"
#include "gramlearn/text.hpp"
#include "run/harvest/elf_file.hpp"
#include "run/word_list.hpp"

namespace gramlearn {
namespace {

constexpr std::string_view blanks = " \t\r";

// The lines that are not blank, trimmed. They point into `text`.
std::vector<std::string_view> trimmed_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find_first_of("\r\n", start), text.size());
    const std::string_view line = text.substr(start, end - start);
    if (const std::size_t first = line.find_first_not_of(blanks); first != std::string_view::npos) {
      lines.push_back(line.substr(first, line.find_last_not_of(blanks) + 1 - first));
    }
    start = end + 1;
  }
  return lines;
}

// What stands between the quotes of "value", name="value" or name@level="value".
std::optional<std::string_view> dictionary_value(std::string_view line) {
  const std::size_t open = line.find('"');
  if (open == std::string_view::npos || open + 1 == line.size() || !line.ends_with('"')) {
    return std::nullopt;
  }
  const bool labelled = std::all_of(line.begin(), line.begin() + open, [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("_-.@= \t").find(letter) != std::string::npos;
  });
  return labelled ? std::optional(line.substr(open + 1, line.size() - open - 2)) : std::nullopt;
}

class DictionaryReader {
 public:
  DictionaryReader(std::string_view text, std::string_view source) : text_(text), source_(source) {}

  [[nodiscard]] std::string entry(std::string_view line) const {
    const std::optional<std::string_view> value = dictionary_value(line);
    if (!value) {
      fail(line, "this is not a dictionary entry; write name=\"value\"");
    }
    std::string word;
    for (std::string_view rest = *value; !rest.empty();) {
      word += take_byte(rest);
    }
    return word;
  }

 private:
  char take_byte(std::string_view& rest) const {
    std::size_t length = 1;
    unsigned byte = static_cast<unsigned char>(rest[0]);
    if (rest.starts_with("\\\\") || rest.starts_with("\\\"")) {
      length = 2;
      byte = static_cast<unsigned char>(rest[1]);
    } else if (rest[0] == '\\') {
      length = 4;
      if (rest.size() < length || rest[1] != 'x' ||
          std::from_chars(rest.data() + 2, rest.data() + length, byte, 16).ptr !=
              rest.data() + length) {
        fail(rest, R"(a dictionary has no such escape; write \\, \" or \xNN)");
      }
    }
    rest.remove_prefix(length);
    return static_cast<char>(byte);
  }

  [[noreturn]] void fail(std::string_view place, std::string_view message) const {
    throw InputError(located(source_, text_, place.data() - text_.data(), message));
  }

  std::string_view text_;
  std::string_view source_;
};

}  // namespace

std::vector<std::string> read_words(std::string_view text, std::string_view source) {
  text = without_byte_order_mark(text, source);
  const std::vector<std::string_view> lines = trimmed_lines(text);
  const auto first =
      std::ranges::find_if(lines, [](std::string_view line) { return !line.starts_with('#'); });
  const bool dictionary = first != lines.end() && dictionary_value(*first);
  WordList words;
  for (const std::string_view line : lines) {
    // In a plain list, "#include" is a word.
    if (!line.starts_with(dictionary ? "#" : "# ")) {
      words.add(dictionary ? DictionaryReader(text, source).entry(line) : line);
    }
  }
  return std::move(words).take();
}

std::vector<std::string> load_words(const std::filesystem::path& path) {
  const std::string content = read_file(path, max_program_bytes);
  std::vector<std::string> words =
      is_elf(content) ? find_keywords(content) : read_words(content, path.string());
  if (words.empty()) {
    throw InputError(path.string() +
                     ": there are no words; give an AFL dictionary, or one word per line");
  }
  return words;
}

}  // namespace gramlearn
