#pragma once

#include "command.hpp"

namespace gramlearn::cli {

// One per file; commands.cpp puts them in the order of the help.

}  // namespace gramlearn::cli
