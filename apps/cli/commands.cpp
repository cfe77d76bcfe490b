#include "commands.hpp"

namespace gramlearn::cli {

std::vector<Command> all_commands() {
  std::vector<Command> commands;
  commands.push_back(learn_command());
  commands.push_back(parse_command());
  commands.push_back(generate_command());
  commands.push_back(score_command());
  commands.push_back(compare_command());
  commands.push_back(export_command());
  commands.push_back(report_command());
  commands.push_back(diff_command());
  commands.push_back(standard_form_command());
  return commands;
}

}  // namespace gramlearn::cli
