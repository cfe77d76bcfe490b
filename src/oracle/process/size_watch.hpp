#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "oracle/process/tracee.hpp"

namespace gramlearn {

// Finds out whether a traced program looks at the file size that a stat gave it. Python and other
// interpreters stat their standard input long before they read it, only to learn its type; if the
// size is overwritten unread, the fork can wait until their start-up is over.
//
// The size is replaced by a decoy under a hardware watchpoint. An access that leaves the decoy in
// place was a read. Stats are known by their ordinal numbers. x86-64 only.
class SizeWatch {
 public:
  explicit SizeWatch(pid_t pid) : pid_(pid) {}

  // False if this one cannot be watched.
  bool add(Word64 address, unsigned ordinal);
  // Ends the watches whose decoy is gone. The kernel's writes raise no trap, so call it often.
  void release_overwritten();
  // After a trap: the stat whose size was read, if one was.
  std::optional<unsigned> read_at_trap();
  // Ends every watch, and gives the first stat whose size could still have been read.
  std::optional<unsigned> release_all();

 private:
  struct Watch {
    Word64 address;
    unsigned ordinal;
  };

  bool update_control_register() const;

  pid_t pid_;
  std::array<std::optional<Watch>, 4> watches_;  // one per debug register
};

}  // namespace gramlearn
