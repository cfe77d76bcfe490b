#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace gramlearn {

std::optional<std::string> find_on_path(const std::string& name);

// An oracle's command line, with its program found.
class Command {
 public:
  enum class Kind { program, library };

  // Throws OracleError if the first word names nothing of that kind.
  Command(std::vector<std::string> words, Kind kind);

  [[nodiscard]] const std::string& program() const { return program_; }
  [[nodiscard]] const std::vector<std::string>& words() const { return words_; }
  // Whether "@@" occurs.
  [[nodiscard]] bool names_input() const;
  [[nodiscard]] std::vector<std::string> words_for(const std::string& input_file) const;

  [[nodiscard]] std::vector<std::filesystem::path> code_files() const;
  [[nodiscard]] std::string identity() const;

 private:
  std::vector<std::string> words_;
  std::string program_;
};

}  // namespace gramlearn
