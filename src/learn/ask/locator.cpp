#include "learn/ask/locator.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "gramlearn/text.hpp"

namespace gramlearn::learning {
namespace {

using Cue = Locator::Cue;
using Ending = Locator::Ending;

// An answer, with where in the input the padding ended.
struct Reading {
  Answer answer;
  Position position;
  std::size_t offset;
  std::string junk;
};

// After a newline the padding is wider, so that its end is no column of an earlier line.
Text padded(const Prefix& prefix, const Ending& ending) {
  if (prefix.at_margin) return prefix.text;
  return prefix.text + Text(prefix.text.ends_with('\n') ? prefix.text.size() : 0, ' ') +
         ending.padding;
}

std::vector<Reading> read_answers(Questioner& questioner, std::span<const Prefix> prefixes,
                                  const Ending& ending) {
  std::vector<Text> texts;
  for (const Prefix& prefix : prefixes) {
    texts.push_back(padded(prefix, ending));
    if (!ending.junk.empty()) texts.back() += ending.junk + U" " + prefix.closers + U"\n";
  }
  std::vector<Answer> answers = questioner.answers(texts);
  std::vector<Reading> readings;
  for (std::size_t at = 0; at < prefixes.size(); ++at) {
    const std::string input = encode(padded(prefixes[at], ending));
    readings.push_back({std::move(answers[at]), position_of(input, input.size()), input.size(),
                        encode(ending.junk)});
  }
  return readings;
}

std::optional<std::size_t> number_in(std::string_view message, int index) {
  if (index < 0) message = first_line(message);
  std::vector<std::size_t> numbers;
  for (const char* at = message.begin(); at != message.end();) {
    std::size_t number = 0;
    const char* end = std::from_chars(at, message.end(), number).ptr;
    // Digits in a word are an echo of the input.
    if (end != at && (at == message.begin() || !absl::ascii_isalpha(at[-1])))
      numbers.push_back(number);
    at = std::max(end, at + 1);
  }
  const std::ptrdiff_t chosen = index < 0 ? std::ssize(numbers) + index : index;
  if (chosen < 0 || chosen >= std::ssize(numbers)) return std::nullopt;
  return numbers[chosen];
}

// Whether the first line of nothing but marks points at the junk, in the line echoed above it.
bool marks_junk(const Reading& reading) {
  std::string above;
  for (const auto piece : absl::StrSplit(reading.answer.message, '\n')) {
    const std::string line(piece);
    const std::size_t mark = line.find_first_of("^~");
    if (mark != std::string::npos && line.find_first_not_of("^~-|. \t") == std::string::npos) {
      return mark < above.size() && above.compare(mark, reading.junk.size(), reading.junk) == 0;
    }
    above = line;
  }
  return false;
}

bool reached_end(const Reading& reading, const Cue& cue) {
  if (reading.answer.verdict != Verdict::reject) return reading.answer.verdict == Verdict::accept;
  const std::string& message = reading.answer.message;
  // Counting may start at 0 or 1, and the padding is wider than that.
  const auto is_near = [&](std::size_t place) {
    const std::optional<std::size_t> number = number_in(message, cue.number);
    return number && *number + 1 >= place && *number <= place + 8;
  };
  switch (cue.kind) {
    case Cue::Kind::line:
      return is_near(reading.position.line);
    case Cue::Kind::column:
      return is_near(reading.position.column);
    case Cue::Kind::offset:
      return is_near(reading.offset);
    case Cue::Kind::word:
      return message.find(cue.word) != std::string::npos;
    case Cue::Kind::first_line_word:
      return first_line(message).find(cue.word) != std::string::npos;
    case Cue::Kind::caret:
      return marks_junk(reading);
  }
  return false;
}

std::vector<Cue> cues_in(std::span<const Reading> readings) {
  std::vector<Cue> cues;
  for (const int number : {0, 1, 2, 3, 4, 5, -1, -2, -3}) {
    for (const Cue::Kind kind : {Cue::Kind::line, Cue::Kind::column, Cue::Kind::offset}) {
      cues.push_back({kind, number});
    }
  }
  if (!readings.front().junk.empty()) cues.push_back({Cue::Kind::caret});
  std::set<std::string> words;
  for (const Reading& reading : readings.first(std::min<std::size_t>(readings.size(), 6))) {
    std::string previous;
    for (const auto word :
         absl::StrSplit(reading.answer.message, absl::ByAnyChar(" \n"), absl::SkipEmpty())) {
      words.insert({std::string(word), previous + " " + std::string(word)});
      previous = std::string(word);
    }
  }
  for (const Cue::Kind kind : {Cue::Kind::first_line_word, Cue::Kind::word}) {
    for (const std::string& word : words) cues.push_back({kind, 0, word});
  }
  return cues;
}

}  // namespace

std::string_view first_line(std::string_view message) {
  message.remove_prefix(std::min(message.find_first_not_of('\n'), message.size()));
  return message.substr(0, message.find('\n'));
}

std::optional<Locator> Locator::calibrate(Questioner& questioner, std::span<const Prefix> viable,
                                          std::span<const Prefix> dead,
                                          std::span<const Ending> endings) {
  // The labels are noisy, and most so for the dead: a hypothesis lacks more than it invents.
  constexpr double usable = 0.8;
  constexpr double good = 0.95;
  std::optional<Locator> best;
  double best_score = usable;
  for (const Ending& ending : endings) {
    if (viable.empty() || dead.empty() || best_score >= good) break;
    const std::vector<Reading> reached = read_answers(questioner, viable, ending);
    if (std::ranges::all_of(reached, [](const Reading& one) { return one.answer.message.empty(); }))
      break;
    const std::vector<Reading> stopped = read_answers(questioner, dead, ending);
    for (const Cue& cue : cues_in(reached)) {
      const auto share = [&](const std::vector<Reading>& readings) {
        const auto tells = [&](const Reading& reading) { return reached_end(reading, cue); };
        return static_cast<double>(std::ranges::count_if(readings, tells)) /
               static_cast<double>(readings.size());
      };
      const double plain = (share(reached) + 1 - share(stopped)) / 2;
      const double score =
          share(reached) >= 0.9 && plain >= 0.68 ? std::max(plain, usable + plain / 100) : plain;
      if (score <= best_score) continue;
      best_score = score;
      best = Locator(ending, cue);
    }
  }
  return best;
}

std::vector<Locator::Reply> Locator::ask(Questioner& questioner,
                                         std::span<const Prefix> prefixes) const {
  std::vector<Reply> found;
  for (const Reading& reading : read_answers(questioner, prefixes, ending_)) {
    found.push_back({reached_end(reading, cue_), reading.answer.message});
  }
  return found;
}

std::string Locator::describe() const {
  switch (cue_.kind) {
    case Cue::Kind::line:
      return "a line number";
    case Cue::Kind::column:
      return "a column number";
    case Cue::Kind::offset:
      return "an offset";
    case Cue::Kind::caret:
      return "a mark below the echoed line";
    default:
      return fmt::format("the words {}", quote(cue_.word));
  }
}

}  // namespace gramlearn::learning
