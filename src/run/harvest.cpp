// A parser keeps its keywords as constants: bare in a lexer's table, and quoted in the token names
// of ANTLR and Bison and in messages such as "'then' expected". Everything else that looks like a
// word comes along, and the learner finds out which ones the oracle cares about.

#include <elf.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstring>
#include <sstream>

#include "gramlearn/files.hpp"
#include "gramlearn/process_oracle.hpp"
#include "gramlearn/words.hpp"
#include "oracle/process/command.hpp"
#include "run/word_list.hpp"

namespace gramlearn {
namespace {

constexpr std::size_t max_keyword_length = 24;
constexpr std::size_t max_operator_length = 4;
constexpr std::size_t max_harvest = 2000;

template <typename Record>
Record record_at(std::string_view content, std::uint64_t offset) {
  Record record{};
  if (offset <= content.size() && sizeof record <= content.size() - offset) {
    std::memcpy(&record, content.data() + offset, sizeof record);
  }
  return record;
}

std::string_view content_of(std::string_view file, const Elf64_Shdr& section) {
  return file.substr(std::min<std::uint64_t>(section.sh_offset, file.size()), section.sh_size);
}

// Code and symbol tables would only add noise. A file without such a section is taken whole.
std::string_view constant_data(std::string_view file) {
  const auto header = record_at<Elf64_Ehdr>(file, 0);
  const auto section = [&](std::uint64_t index) {
    return record_at<Elf64_Shdr>(file, header.e_shoff + index * sizeof(Elf64_Shdr));
  };
  const std::string_view names = content_of(file, section(header.e_shstrndx));
  for (std::uint64_t index = 0; index < header.e_shnum; ++index) {
    if (record_at<std::array<char, sizeof ".rodata">>(names, section(index).sh_name) ==
        std::to_array(".rodata")) {
      return content_of(file, section(index));
    }
  }
  return file;
}

template <typename Test>
bool all_letters(std::string_view text, Test test) {
  return std::ranges::all_of(text, [&](unsigned char letter) { return test(letter) != 0; });
}

bool is_name(std::string_view text) {
  return text.size() >= 2 && text.size() <= max_keyword_length &&
         std::isdigit(static_cast<unsigned char>(text[0])) == 0 &&
         all_letters(text, [](int letter) { return std::isalnum(letter) != 0 || letter == '_'; });
}

class KeywordFinder {
 public:
  void scan(std::string_view content) {
    const bool program = is_elf(content);
    const std::string_view data = program ? constant_data(content) : content;
    for (std::size_t start = 0; start < data.size();) {
      std::size_t end = start;
      while (end < data.size() && std::isprint(static_cast<unsigned char>(data[end])) != 0) {
        ++end;
      }
      if (!program || (end < data.size() && data[end] == 0)) {
        consider(data.substr(start, end - start), program);
      }
      start = end + 1;
    }
  }

  std::vector<std::string> take() && {
    WordList all;
    for (WordList& rank : ranks_) {
      std::ranges::for_each(std::move(rank).take(), [&](const auto& word) { all.add(word); });
    }
    std::vector<std::string> words = std::move(all).take();
    words.resize(std::min(words.size(), max_harvest));
    return words;
  }

 private:
  enum Rank { quoted, lower_case, upper_case, other };

  void consider(std::string_view text, bool constant) {
    if (constant && is_name(text)) {
      ranks_[all_letters(text, islower)   ? lower_case
             : all_letters(text, isupper) ? upper_case
                                          : other]
          .add(text);
    }
    for (std::size_t open = 0;
         (open = text.find_first_of("'\"", open)) != std::string_view::npos;) {
      const std::string_view near = text.substr(open + 1, max_keyword_length + 1);
      const std::string_view inside = near.substr(0, near.find(text[open]));
      const bool is_operator = inside.size() <= max_operator_length &&
                               all_letters(inside, ispunct) && inside.size() + 2 == text.size();
      const bool found = inside.size() < near.size() && (is_name(inside) || is_operator);
      if (found) {
        ranks_[quoted].add(inside);
      }
      open += found ? inside.size() + 2 : 1;
    }
  }

  std::array<WordList, 4> ranks_;
};

// The programs that follow the word "exec" in a script.
std::vector<std::string> exec_targets(const std::string& script) {
  std::vector<std::string> programs;
  std::istringstream words(script);
  for (std::string word; words >> word;) {
    try {
      if (word == "exec" && words >> word) {
        programs.push_back(Command({word}, Command::Kind::program).program());
      }
    } catch (const OracleError&) {
      continue;  // a variable or a redirection, which names no program
    }
  }
  return programs;
}

}  // namespace

std::vector<std::string> find_keywords(std::string_view content) {
  KeywordFinder finder;
  finder.scan(content);
  return std::move(finder).take();
}

// Last file first: an interpreter has many words, and its script has the right ones.
std::vector<std::string> harvest_words(std::span<const std::filesystem::path> files) {
  KeywordFinder finder;
  for (auto file = files.rbegin(); file != files.rend(); ++file) {
    const std::string content = read_file(*file, max_program_bytes);
    finder.scan(content);
    if (content.starts_with("#!")) {
      for (const std::string& program : exec_targets(content)) {
        finder.scan(read_file(program, max_program_bytes));
      }
    }
  }
  return std::move(finder).take();
}

}  // namespace gramlearn
