#include "gramlearn/words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <optional>
#include <set>

#include "formats/byte_order_mark.hpp"
#include "gramlearn/files.hpp"
#include "gramlearn/text.hpp"
#include "run/harvest/elf_file.hpp"
#include "run/word_list.hpp"

namespace gramlearn {
namespace {

constexpr std::string_view blanks = " \t\r\f\v";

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

constexpr std::size_t max_token_bytes = 128;  // afl-fuzz skips longer ones

struct DictionaryEntry {
  std::string_view value;  // between the quotes
  unsigned level = 0;
};

// "value", with any of name, @level, [number] and = before it.
std::optional<DictionaryEntry> dictionary_entry(std::string_view line) {
  const std::size_t open = line.find('"');
  if (open == std::string_view::npos || open + 1 == line.size() || !line.ends_with('"')) {
    return std::nullopt;
  }
  const std::string_view label = line.substr(0, open);
  DictionaryEntry entry{line.substr(open + 1, line.size() - open - 2)};
  if (const std::size_t at = label.find('@'); at != std::string_view::npos) {
    std::from_chars(label.data() + at + 1, label.data() + label.size(), entry.level);
  }
  const bool labelled = std::ranges::all_of(label, [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("_-.@[]= \t").find(letter) != std::string::npos;
  });
  return labelled ? std::optional(entry) : std::nullopt;
}

// A dictionary may hold a few bad lines, and a plain list a few words in quotes.
bool is_dictionary(std::vector<std::string_view> lines) {
  std::erase_if(lines, [](std::string_view line) { return line.starts_with('#'); });
  const auto is_entry = [](std::string_view line) { return dictionary_entry(line).has_value(); };
  const auto entries = static_cast<std::size_t>(std::ranges::count_if(lines, is_entry));
  return entries > 0 && (is_entry(lines[0]) || 2 * entries >= lines.size());
}

// Like afl-fuzz, it passes over what is wrong, with a warning.
class DictionaryReader {
 public:
  DictionaryReader(std::string_view text, std::string_view source, const WordOptions& options)
      : text_(text), source_(source), options_(options) {}

  // Empty if the line gives no word.
  std::string word_of(std::string_view line) {
    const std::optional<DictionaryEntry> entry = dictionary_entry(line);
    if (!entry) {
      warn(line, "skipped, as this is not a dictionary entry; write name=\"value\"");
      return {};
    }
    if (entry->level > options_.level.value_or(entry->level)) {
      return {};
    }
    std::string word = unescaped(entry->value);
    if (word.size() > max_token_bytes) {
      warn(line, fmt::format("skipped, as it is longer than {} bytes", max_token_bytes));
      return {};
    }
    return word;
  }

 private:
  std::string unescaped(std::string_view rest) {
    std::string word;
    while (!rest.empty()) {
      std::size_t length = 1;
      unsigned byte = 0;
      if (rest[0] != '\\') {
        word += rest[0];
      } else if (rest.starts_with("\\\\") || rest.starts_with("\\\"")) {
        length = 2;
        word += rest[1];
      } else if (rest.size() >= 4 && rest[1] == 'x' &&
                 std::from_chars(rest.data() + 2, rest.data() + 4, byte, 16).ptr ==
                     rest.data() + 4) {
        length = 4;
        word += static_cast<char>(byte);
      } else {
        warn(rest, R"(the backslash is dropped, as there is no such escape; write \\, \" or \xNN)");
      }
      rest.remove_prefix(length);
    }
    return word;
  }

  void warn(std::string_view place, std::string_view message) {
    constexpr std::size_t max_warnings = 10;
    if (options_.on_warning && ++warnings_ <= max_warnings) {
      options_.on_warning(located(source_, text_, place.data() - text_.data(), message));
    }
  }

  std::string_view text_;
  std::string_view source_;
  const WordOptions& options_;
  std::size_t warnings_ = 0;
};

// Each file is one token, byte for byte.
std::vector<std::string> read_token_folder(const std::filesystem::path& folder,
                                           const WordOptions& options) {
  std::set<std::filesystem::path> files;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error); entry != end(entry);
       entry.increment(error)) {
    files.insert(entry->path());
  }
  if (error) {
    throw InputError(fmt::format("{}: cannot list the folder: {}; check its permissions",
                                 folder.string(), error.message()));
  }
  WordList words;
  for (const std::filesystem::path& file : files) {
    if (is_regular_file(file, error) && file_size(file, error) <= max_token_bytes) {
      words.add(read_file(file));
    } else if (options.on_warning) {
      options.on_warning(fmt::format("{}: skipped, as a token is a file of at most {} bytes",
                                     file.string(), max_token_bytes));
    }
  }
  return std::move(words).take();
}

std::vector<std::string> read_word_file(std::string path, WordOptions options) {
  std::error_code ignored;
  if (const std::size_t at = path.rfind('@');
      at != std::string::npos && !std::filesystem::exists(path, ignored)) {
    unsigned level = 0;
    const char* end = path.data() + path.size();
    if (const auto read = std::from_chars(path.data() + at + 1, end, level);
        read.ec == std::errc{} && read.ptr == end) {
      options.level = level;
      path.resize(at);
    }
  }
  const std::string content = read_file(path, max_program_bytes);
  return is_elf(content) ? find_keywords(content) : read_words(content, path, options);
}

}  // namespace

std::vector<std::string> read_words(std::string_view text, std::string_view source,
                                    const WordOptions& options) {
  text = without_byte_order_mark(text, source);
  const std::vector<std::string_view> lines = trimmed_lines(text);
  const bool dictionary = is_dictionary(lines);
  DictionaryReader reader(text, source, options);
  WordList words;
  for (const std::string_view line : lines) {
    // In a plain list, "#include" is a word.
    if (!line.starts_with(dictionary ? "#" : "# ")) {
      words.add(dictionary ? reader.word_of(line) : line);
    }
  }
  return std::move(words).take();
}

std::vector<std::string> load_words(const std::filesystem::path& path, const WordOptions& options) {
  std::error_code ignored;
  std::vector<std::string> words = is_directory(path, ignored) ? read_token_folder(path, options)
                                                               : read_word_file(path, options);
  if (words.empty()) {
    throw InputError(path.string() +
                     ": there are no words; give an AFL dictionary, or one word per line");
  }
  return words;
}

}  // namespace gramlearn
