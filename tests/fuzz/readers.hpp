#pragma once

// Every reader of files, with what must hold for any bytes. libFuzzer explores from the inputs in
// corpus/NAME (scripts/fuzz.sh), and the unit tests replay them; so a finding that is saved there
// becomes a test. A reader may refuse its input with an InputError. Anything else is a failure.

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string>
#include <string_view>

#include "gramlearn/errors.hpp"
#include "gramlearn/files.hpp"
#include "gramlearn/formats.hpp"
#include "gramlearn/generate.hpp"
#include "gramlearn/import.hpp"
#include "gramlearn/parse.hpp"
#include "gramlearn/readable.hpp"
#include "gramlearn/stats.hpp"
#include "gramlearn/text.hpp"
#include "gramlearn/words.hpp"
#include "teacher/transcript.hpp"

namespace gramlearn::fuzzing {

inline void require(bool holds, const std::string& promise) {
  if (!holds) {
    throw std::logic_error("broken promise: " + promise);
  }
}

// What was read can be written, read again and rewritten, and each form parses a sentence of it.
inline void check_grammar(const Grammar& grammar) {
  constexpr std::size_t max_productions = 300;  // Larger ones only slow the search down.
  const Bnf bnf = to_bnf(grammar);
  std::string sentence;
  if (bnf.productions.size() > max_productions ||
      !Generator(bnf).append(start_symbol, 16, sentence)) {
    return;
  }
  // Raw bytes side by side can spell a character, which is then read as that character.
  const bool ascii = std::ranges::all_of(sentence, [](unsigned char byte) { return byte < 0x80; });
  try {
    for (const Grammar& form : {read_ebnf(write_ebnf(grammar)), read_json(write_json(grammar)),
                                read_ebnf(write_ebnf(make_readable(grammar)))}) {
      require(Parser(form).accepts(sentence) || !ascii, "every form parses " + quote(sentence));
    }
  } catch (const InputError& error) {
    require(false, std::string("what is written can be read, but ") + error.what());
  }
}

// For readers that take a path.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view bytes) {
    require(write(descriptor_, bytes.data(), bytes.size()) == std::ssize(bytes),
            "a file in memory");
  }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() { close(descriptor_); }

  [[nodiscard]] std::string path() const { return "/proc/self/fd/" + std::to_string(descriptor_); }

 private:
  int descriptor_ = memfd_create("input", MFD_CLOEXEC);
};

struct Reader {
  std::string_view name;
  void (*read)(std::string_view bytes);
};

inline constexpr std::array<Reader, 9> readers{{
    {"ebnf", [](std::string_view bytes) { check_grammar(read_ebnf(bytes)); }},
    {"json", [](std::string_view bytes) { check_grammar(read_json(bytes)); }},
    {"gbnf", [](std::string_view bytes) { check_grammar(read_gbnf(bytes)); }},
    {"abnf", [](std::string_view bytes) { check_grammar(read_abnf(bytes)); }},
    {"fuzzer_json",
     [](std::string_view bytes) {
       is_fuzzer_json(bytes);
       check_grammar(read_fuzzer_json(bytes));
     }},
    {"inputs",
     [](std::string_view bytes) {
       require(encode(decode(bytes)) == bytes, "bytes survive decoding");
       const std::string list = '[' + quote_json(bytes) + ']';
       require(read_inputs(MemoryFile(list).path()).texts.at(0) == bytes, "bytes survive JSON");
       read_inputs(MemoryFile(bytes).path());
     }},
    {"words",
     [](std::string_view bytes) {
       find_keywords(bytes);
       read_words(bytes);
     }},
    {"stats", [](std::string_view bytes) { read_stats(write_stats(read_stats(bytes))); }},
    {"answers",
     [](std::string_view bytes) {
       exact::load_transcript(MemoryFile(bytes).path(), {.nonterminals = {"s"}});
     }},
}};

// Whether the reader took the bytes.
inline bool run_reader(const Reader& reader, std::string_view bytes) {
  try {
    reader.read(bytes);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace gramlearn::fuzzing
