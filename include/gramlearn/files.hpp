#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "gramlearn/limits.hpp"

// Every function throws InputError, naming the path, the cause and a remedy.
namespace gramlearn {

// The exact bytes of a file, pipe or device.
std::string read_file(const std::filesystem::path& path,
                      std::size_t max_bytes = limits::input_bytes);

struct Inputs {
  std::vector<std::string> names;  // for messages: a path, or "list.json[3]"
  std::vector<std::string> texts;  // exact bytes
};

// Either a folder with one input per file, or a file with a JSON list of strings, where \udcXX is
// the raw byte XX. A folder is read in path order with its subfolders; names that start with a dot
// are skipped. The result may be empty.
Inputs read_inputs(const std::filesystem::path& path,
                   std::size_t max_bytes_each = limits::input_bytes);

// Whether a write waits for the disk, which takes milliseconds and protects against a power cut.
enum class Durability : std::uint8_t { on_disk, cached };

// Replaces the file in one step: whatever happens, it holds either the old or the new bytes. Links
// are followed and permissions kept. A device or pipe is simply written to.
void write_file(const std::filesystem::path& path, std::string_view bytes,
                Durability durability = Durability::on_disk);

// Fails if write_file could not create this file. Call it before long work.
void check_writable(const std::filesystem::path& path);

// Creates a folder and its parents, unless it exists.
void make_folder(const std::filesystem::path& path);

}  // namespace gramlearn
