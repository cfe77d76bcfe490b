#pragma once

#include <sys/stat.h>
#include <sys/types.h>

#include <optional>
#include <string>

#include "oracle/process/child.hpp"

namespace gramlearn {

// Starts a program in its own group, stopped and traced by the calling thread, with `channel` as
// fork_protocol::channel_fd.
pid_t start_traced(const Invocation& invocation, Streams streams, int channel);

// Lets that program run for as long as nothing it does can depend on the content of `input` or be
// lost in a fork. There it becomes a fork server, and is traced no longer. Otherwise this says why
// it cannot, as a phrase. Never reaps the program; to end the call early, kill it.
std::optional<std::string> run_to_fork_point(pid_t pid, const struct stat& input);

}  // namespace gramlearn
