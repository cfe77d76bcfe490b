#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gramlearn/process_oracle.hpp"
#include "interruption.hpp"

namespace gramlearn::python {

// `source` is a gramlearn.Command, or a function from a list of bytes to an iterable of (verdict
// number, message). It and `interruption` must outlive the oracle, which can be asked without the
// GIL.
std::unique_ptr<Oracle> make_oracle(py::handle source, Interruption& interruption,
                                    std::optional<double> max_seconds = {});

bool is_command(py::handle source);
std::vector<std::string> command_words(py::handle command);
ProcessOptions process_options(py::handle command, Interruption& interruption,
                               std::optional<double> max_seconds);

}  // namespace gramlearn::python
