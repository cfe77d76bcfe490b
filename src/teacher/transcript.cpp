#include "teacher/transcript.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "formats/json_reader.hpp"
#include "gramlearn/files.hpp"
#include "gramlearn/text.hpp"

namespace gramlearn::exact {
namespace {

constexpr std::uint32_t transcript_version = 1;

Transcript::Answer read_answer(JsonReader& reader, const Vocabulary& vocabulary) {
  const std::size_t place = reader.offset();
  std::map<std::u32string, std::u32string> fields;
  reader.object([&](const std::u32string& key, std::size_t) { fields[key] = reader.string(); });
  const std::u32string& answer = fields[U"answer"];
  if (!fields.contains(U"word") || (answer != U"yes" && answer != U"no")) {
    reader.fail(place, R"(expected a "word", and an "answer" of "yes" or "no")");
  }
  const std::vector<std::string>& names = vocabulary.nonterminals;
  const auto name = std::ranges::find(names, encode(fields[U"nonterminal"]));
  const std::optional<Word> word = vocabulary.alphabet.read(fields[U"word"]);
  if (name == names.end() || !word) {
    reader.fail(place, "this answer has a letter or a nonterminal that this run lacks");
  }
  return {{static_cast<RuleId>(name - names.begin()), *word},
          answer == U"yes",
          fields[U"kind"] == U"counterexample"};
}

}  // namespace

Transcript load_transcript(const std::filesystem::path& path, const Vocabulary& vocabulary) {
  const std::string text = read_file(path);
  const std::string source = path.string();
  JsonReader reader(text, source, "mend this file of answers, or name another");
  Transcript transcript;
  bool versioned = false;
  reader.object([&](const std::u32string& key, std::size_t place) {
    if (key == U"gramlearn_answers") {
      versioned = true;
      if (reader.number() != transcript_version) {
        reader.fail(place, "this release reads only version 1");
      }
    } else if (key == U"answers") {
      reader.array([&] { transcript.answers.push_back(read_answer(reader, vocabulary)); });
    } else if (key == U"accepted") {
      reader.array([&] { transcript.accepted.push_back(encode(reader.string())); });
    } else {
      reader.fail(place, "unknown key");
    }
  });
  reader.end();
  if (!versioned) {
    reader.fail(0, R"(the key "gramlearn_answers" is missing)");
  }
  return transcript;
}

void save_transcript(const Transcript& transcript, const std::filesystem::path& path,
                     const Vocabulary& vocabulary) {
  std::string text = fmt::format(R"({{"gramlearn_answers": {}, "answers": [)", transcript_version);
  const char* separator = "\n";
  for (const auto& [question, member, counterexample] : transcript.answers) {
    text += fmt::format(
        R"({}  {{"nonterminal": {}, "word": {}, "answer": "{}"{}}})",
        std::exchange(separator, ",\n"), quote_json(vocabulary.nonterminals[question.nonterminal]),
        quote_json(encode(vocabulary.alphabet.spell(question.word))), member ? "yes" : "no",
        counterexample ? R"(, "kind": "counterexample")" : "");
  }
  text += "\n], \"accepted\": [";
  separator = "";
  for (const std::string& hypothesis : transcript.accepted) {
    text += std::exchange(separator, ", ") + quote_json(hypothesis);
  }
  write_file(path, text + "]}\n");
}

}  // namespace gramlearn::exact
