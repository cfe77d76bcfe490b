#include "commands.hpp"

namespace gramlearn::cli {

std::vector<Command> all_commands() {
  std::vector<Command> commands;
  return commands;
}

}  // namespace gramlearn::cli
