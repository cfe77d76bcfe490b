// A parser keeps its keywords as constants: bare in a lexer's table, and quoted in the token names
// of ANTLR and Bison and in messages such as "'then' expected". Where a constant begins and ends is
// not always written down. Linkers store "if" as the end of "elseif", and Go and Rust join their
// strings with nothing in between. The pointers to them tell, and a table of pointers also lists
// the keywords side by side, however far apart the linker has put their letters.

#include "run/harvest/sightings.hpp"

#include <algorithm>

#include "run/harvest/elf_file.hpp"

namespace gramlearn {
namespace {

constexpr std::size_t max_operator_length = 4;

bool has_quote(std::string_view text) {
  return text.find_first_of("'\"") != std::string_view::npos;
}

bool is_word(std::string_view text) {
  return is_name(text) || (is_operator(text) && !has_quote(text));
}

bool in_text(char letter) { return letter >= ' ' && letter <= '~'; }

void add_quoted(std::string_view text, Passage& quoted) {
  for (std::size_t open = 0; open < text.size(); ++open) {
    if (text[open] != '\'' && text[open] != '"') {
      continue;
    }
    const std::string_view near = text.substr(open + 1, max_keyword_length + 1);
    const std::string_view inside = near.substr(0, near.find(text[open]));
    // In f("a"),g("b") the signs between two strings are not quoted.
    const bool apart = open == 0 || !in_name(text[open - 1]);
    if (inside.size() < near.size() && (apart ? is_word(inside) : is_name(inside))) {
      quoted.push_back(inside);
      open += inside.size() + 1;
    }
  }
}

// Long names have underscores or capitals between their words, and a packed table has not.
void add_packed(std::string_view run, std::vector<std::string_view>& packed) {
  constexpr std::size_t letters_per_underscore = 32;
  constexpr std::size_t max_length = 4096;
  const auto other = [&](auto in_case) { return run.size() - std::ranges::count_if(run, in_case); };
  if (run.size() > max_keyword_length && run.size() <= max_length &&
      std::min(other(absl::ascii_isupper), other(absl::ascii_islower)) <=
          run.size() / letters_per_underscore) {
    packed.push_back(run);
  }
}

void add_text(std::string_view text, Sightings& found, StepPoller& poller) {
  constexpr std::size_t min_message_length = 8;  // shorter ones are mostly binary noise
  add_quoted(text, found.quoted);
  if (text.size() < min_message_length || is_name(text)) {
    return;
  }
  for_each_run(text, in_name, [&](std::string_view run) {
    poller.step();
    if (is_name(run)) {
      found.mentioned.push_back(run);
    }
    add_packed(run, found.packed);
  });
}

void add_terminated(std::string_view data, Sightings& found, StepPoller& poller) {
  for_each_run(data, in_text, [&](std::string_view text) {
    poller.step();
    const auto start = static_cast<std::size_t>(text.data() - data.data());
    const bool opened = start == 0 || data[start - 1] == '\0';
    const bool closed = data.substr(start + text.size()).starts_with('\0');
    if (closed && (opened ? is_word(text) : text.size() > 3 && is_name(text))) {
      found.constants.push_back(text);
    } else {
      add_text(text, found, poller);
    }
  });
}

// Byte code puts the length before a string.
void add_counted(std::string_view data, Sightings& found, StepPoller& poller) {
  for (std::size_t at = 0; at < data.size(); ++at) {
    poller.step();
    const auto length = static_cast<unsigned char>(data[at]);
    if (length <= max_keyword_length && length < data.size() - at &&
        is_word(data.substr(at + 1, length))) {
      found.constants.push_back(data.substr(at + 1, length));
      at += length;
    }
  }
}

void add_referenced(const ElfFile& file, Passage& referenced, StepPoller& poller) {
  const std::string_view data = file.constants();
  const std::vector<ElfFile::Reference> references = file.references();
  std::vector<bool> starts(data.size() + max_keyword_length + 1);
  for (const ElfFile::Reference& reference : references) {
    starts[reference.offset] = true;
  }
  for (const auto& [offset, next_field] : references) {
    poller.step();
    const std::string_view near = data.substr(offset, max_keyword_length + 1);
    const std::size_t terminator = near.find('\0');
    std::string_view word = near.substr(0, terminator);
    if (terminator == std::string_view::npos || !is_word(word)) {
      std::size_t length = 1;
      while (length < word.size() && !starts[offset + length]) {
        ++length;
      }
      word = word.substr(0, next_field > 1 && next_field <= word.size() ? next_field : length);
    }
    if (is_word(word) && (referenced.empty() || referenced.back() != word)) {
      referenced.push_back(word);
    }
  }
}

}  // namespace

bool is_name(std::string_view text) {
  return text.size() >= 2 && text.size() <= max_keyword_length && !absl::ascii_isdigit(text[0]) &&
         std::all_of(text.begin(), text.end(), in_name);
}

bool is_operator(std::string_view text) {
  return text.size() >= 2 && text.size() <= max_operator_length &&
         std::all_of(text.begin(), text.end(), absl::ascii_ispunct);
}

Sightings find_sightings(std::string_view content, StepPoller& poller) {
  Sightings found;
  if (is_elf(content)) {
    const ElfFile file(content);
    add_terminated(file.constants(), found, poller);
    for (const std::string_view variables : file.variables()) {
      add_terminated(variables, found, poller);
    }
    add_referenced(file, found.referenced, poller);
  } else if (content.find('\0') != std::string_view::npos) {
    add_counted(content, found, poller);
    add_terminated(content, found, poller);
  } else {
    add_text(content, found, poller);
  }
  return found;
}

}  // namespace gramlearn
