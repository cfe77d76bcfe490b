#pragma once

#include <sys/types.h>
#include <sys/uio.h>

namespace gramlearn {

using Word64 = unsigned long long;

// A value in the memory of a traced process; zero where that cannot be read.
template <typename Value>
Value peek_tracee(pid_t pid, Word64 address) {
  Value value{};
  const iovec local{&value, sizeof value};
  const iovec remote{reinterpret_cast<void*>(address), sizeof value};
  process_vm_readv(pid, &local, 1, &remote, 1, 0);
  return value;
}

template <typename Value>
bool poke_tracee(pid_t pid, Word64 address, Value value) {
  const iovec local{&value, sizeof value};
  const iovec remote{reinterpret_cast<void*>(address), sizeof value};
  return process_vm_writev(pid, &local, 1, &remote, 1, 0) == sizeof value;
}

}  // namespace gramlearn
