#pragma once

#include "command.hpp"

namespace gramlearn::cli {

// One per file; commands.cpp puts them in the order of the help.
Command learn_command();
Command parse_command();
Command generate_command();
Command score_command();
Command compare_command();
Command export_command();
Command report_command();
Command diff_command();
Command standard_form_command();

}  // namespace gramlearn::cli
