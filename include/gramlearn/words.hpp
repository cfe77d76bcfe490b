#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Keywords for LearnOptions::words. Results are distinct byte strings. Failures are InputErrors.
namespace gramlearn {

// An AFL or libFuzzer dictionary if the first entry has that form, otherwise one word per line.
std::vector<std::string> read_words(std::string_view text, std::string_view source = "words");

// The strings of a program, a library or a script that could be keywords, likeliest first.
std::vector<std::string> find_keywords(std::string_view content);

// read_words for a text file, find_keywords for a program or a library.
std::vector<std::string> load_words(const std::filesystem::path& path);

// find_keywords for these files, and for the programs that shell scripts among them exec.
std::vector<std::string> harvest_words(std::span<const std::filesystem::path> files);

}  // namespace gramlearn
