#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace gramlearn {

[[noreturn]] void fail_on_file(std::string_view verb, const std::filesystem::path& path, int error);
[[noreturn]] void fail_on_size(std::string_view name, std::size_t limit, std::string_view unit);

// Equal for all the names of one file or folder, whether or not it exists yet.
std::string identity_of(const std::filesystem::path& path);

}  // namespace gramlearn
