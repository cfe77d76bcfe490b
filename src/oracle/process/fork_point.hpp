#pragma once

#include <sys/stat.h>
#include <sys/types.h>

#include <string>

#include "oracle/process/child.hpp"

namespace gramlearn {

// Starts a program in its own group, stopped and traced by the calling thread, with `channel` as
// fork_protocol::channel_fd.
pid_t start_traced(const Invocation& invocation, Streams streams, int channel);

// The oracle cannot be a fork server, or this server cannot go on.
struct ForkServerFault {
  std::string reason;  // a phrase about "it"
};

// The program turned out to use the size of its input. Start it again with this lower limit.
struct ForkPointPassed {
  unsigned stats_to_pass;
};

// Lets that program run for as long as nothing it does can depend on the content of `input` or be
// lost in a fork, and past at most `stats_to_pass` stats of the input. There it becomes a fork
// server, and is traced no longer. Throws either of the above. Never reaps the program; to end the
// call early, kill it.
void run_to_fork_point(pid_t pid, const struct stat& input, unsigned stats_to_pass);

}  // namespace gramlearn
