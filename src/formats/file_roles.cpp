#include <fmt/core.h>

#include "formats/file_support.hpp"
#include "gramlearn/errors.hpp"
#include "gramlearn/files.hpp"

namespace gramlearn {
namespace {

[[noreturn]] void fail_on_roles(const std::filesystem::path& path, std::string_view output,
                                std::string_view other) {
  throw InputError(
      fmt::format("{}: this is both {} and {}, which each need a file of their own; "
                  "choose another name for the output",
                  path.string(), output, other));
}

}  // namespace

void FileRoles::reads(const std::filesystem::path& path, std::string_view role) {
  if (std::error_code absent; exists(path, absent)) {
    const Use& use =
        uses_.try_emplace(identity_of(path), Use{std::string(role), false}).first->second;
    if (use.written) {
      fail_on_roles(path, use.role, role);
    }
  }
}

void FileRoles::reads(std::span<const std::string> paths, std::string_view role) {
  for (const std::string& path : paths) {
    reads(path, role);
  }
}

void FileRoles::writes(const std::filesystem::path& path, std::string_view role) {
  check_unused(path, role);
  if (!is_stream(path)) {
    uses_.emplace(identity_of(path), Use{std::string(role), true});
  }
}

void FileRoles::check_unused(const std::filesystem::path& path, std::string_view role) const {
  if (std::error_code absent; is_other(status(path, absent))) {
    return;
  }
  if (const auto use = uses_.find(identity_of(path)); use != uses_.end()) {
    fail_on_roles(path, role, use->second.role);
  }
}

}  // namespace gramlearn
