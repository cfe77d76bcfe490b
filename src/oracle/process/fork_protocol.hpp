#pragma once

#include <csignal>
#include <cstdint>

// What the driver and apps/helpers/fork_server.cpp agree on.
namespace gramlearn::fork_protocol {

// The preloaded library turns the program into a server when this real-time signal arrives.
inline constexpr int start_signal = 61;
// Its handler blocks every signal. Leaving out SIGKILL changes nothing, and marks the handler as
// ours.
inline constexpr std::uint64_t handler_mask = ~(std::uint64_t{1} << (SIGKILL - 1));
// The server's end of the channel: above what shells use, below every usual limit.
inline constexpr int channel_fd = 198;

// The driver sends any one byte when the input's file is ready. The server sends a Message.
struct Message {
  enum class Kind : std::int32_t {
    ready,      // once, at the start
    ended,      // `value` is the wait status of a run
    signalled,  // the run took the server for itself, by a process id that it got before the fork
    unsound,    // the program holds descriptor `value`, which runs cannot share
  };
  Kind kind;
  std::int32_t value;
};

}  // namespace gramlearn::fork_protocol
