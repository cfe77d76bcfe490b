#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Keywords for LearnOptions. Results are distinct byte strings. Failures are InputErrors.
namespace gramlearn {

class ProcessOracle;

struct WordOptions {
  // The highest level of dictionary entries to take; none: all.
  std::optional<unsigned> level;
  // Told of entries that are skipped or mended.
  std::function<void(const std::string&)> on_warning;
};

// An AFL or libFuzzer dictionary if the first entry or most have that form, otherwise one word per
// line.
std::vector<std::string> read_words(std::string_view text, std::string_view source = "words",
                                    const WordOptions& options = {});

// The strings of a program, a library or a script that could be keywords, likeliest first.
std::vector<std::string> find_keywords(std::string_view content);

// read_words for a text file, which may be named as FILE@LEVEL; find_keywords for a program or a
// library; and for a folder, the bytes of each file.
std::vector<std::string> load_words(const std::filesystem::path& path,
                                    const WordOptions& options = {});

// Up to 50,000 candidates for LearnOptions::vocabulary from these files, their shared libraries and
// the programs that scripts among them exec. Those that stand near words of the seeds come first.
// The C and C++ runtime, locale data and unreadable files are skipped.
std::vector<std::string> harvest_words(std::span<const std::filesystem::path> files,
                                       std::span<const std::string> seeds = {});

// The same for a program's own files, and those that it reads while it judges the first seed.
std::vector<std::string> harvest_words(ProcessOracle& program, std::span<const std::string> seeds);

}  // namespace gramlearn
