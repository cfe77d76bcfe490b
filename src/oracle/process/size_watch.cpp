#include "oracle/process/size_watch.hpp"

#if defined(__x86_64__)

#include <sys/ptrace.h>
#include <sys/user.h>

#include <algorithm>
#include <cstddef>

namespace gramlearn {
namespace {

// Only the low half of a size depends on the input.
constexpr std::uint32_t decoy_size = 0x5a5aa5a5;

constexpr std::size_t status_register = 6;
constexpr std::size_t control_register = 7;

constexpr std::size_t debug_register(std::size_t number) {
  return offsetof(user, u_debugreg) + number * sizeof(Word64);
}

}  // namespace

bool SizeWatch::add(Word64 address, unsigned ordinal) {
  auto* const slot = std::ranges::find_if(watches_, [](const auto& watch) { return !watch; });
  if (slot == watches_.end()) {
    return false;
  }
  *slot = Watch{address, ordinal};
  if (ptrace(PTRACE_POKEUSER, pid_, debug_register(slot - watches_.begin()), address) != 0 ||
      !update_control_register() || !poke_tracee(pid_, address, decoy_size)) {
    slot->reset();
    return false;
  }
  return true;
}

void SizeWatch::release_overwritten() {
  for (std::optional<Watch>& watch : watches_) {
    if (watch && peek_tracee<std::uint32_t>(pid_, watch->address) != decoy_size) {
      watch.reset();
      update_control_register();
    }
  }
}

std::optional<unsigned> SizeWatch::read_at_trap() {
  const long hits = ptrace(PTRACE_PEEKUSER, pid_, debug_register(status_register), nullptr);
  release_overwritten();
  for (std::size_t slot = 0; slot < watches_.size(); ++slot) {
    if (watches_[slot] && (hits >> slot & 1) != 0) {
      return watches_[slot]->ordinal;
    }
  }
  return std::nullopt;
}

std::optional<unsigned> SizeWatch::release_all() {
  release_overwritten();
  std::optional<unsigned> first;
  for (std::optional<Watch>& watch : watches_) {
    if (watch) {
      first = std::min(first.value_or(watch->ordinal), watch->ordinal);
      watch.reset();
    }
  }
  update_control_register();
  return first;
}

bool SizeWatch::update_control_register() const {
  constexpr Word64 four_bytes_read_or_written = 0xf;
  Word64 control = 0;
  for (std::size_t slot = 0; slot < watches_.size(); ++slot) {
    if (watches_[slot]) {
      control |= 1ULL << (2 * slot) | four_bytes_read_or_written << (16 + 4 * slot);
    }
  }
  return ptrace(PTRACE_POKEUSER, pid_, debug_register(control_register), control) == 0;
}

}  // namespace gramlearn

#endif
