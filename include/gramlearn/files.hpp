#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <span>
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
  std::vector<std::string> notes;  // for the user: what was skipped, and why
};

// A folder with one input per file; a file with a JSON list of strings, where \udcXX is the raw
// byte XX; or any other file, as one input. A folder is read in path order with its subfolders,
// linked ones too, each once. Names that start with a dot are skipped. The result may be empty.
Inputs read_inputs(const std::filesystem::path& path,
                   std::size_t max_bytes_each = limits::input_bytes);
// The same for several paths in turn. What two of them share is read once.
Inputs read_all_inputs(std::span<const std::string> paths,
                       std::size_t max_bytes_each = limits::input_bytes);

// Whether a write waits for the disk, which takes milliseconds and protects against a power cut.
enum class Durability : std::uint8_t { on_disk, cached };

// Replaces the file in one step: whatever happens, it holds either the old or the new bytes. Links
// are followed and permissions kept. A device or pipe is simply written to.
void write_file(const std::filesystem::path& path, std::string_view bytes,
                Durability durability = Durability::on_disk);

// Fails if write_file could not create this file. Call it before long work.
void check_writable(const std::filesystem::path& path);

// A device, a pipe or an open descriptor, where a write destroys nothing.
bool is_stream(const std::filesystem::path& path);

// The files and folders of one command. Throws when one that is written has another role too, under
// whatever name or link. A role is a phrase for the message, such as "the grammar".
class FileRoles {
 public:
  void reads(const std::filesystem::path& path, std::string_view role);
  void reads(std::span<const std::string> paths, std::string_view role);
  void writes(const std::filesystem::path& path, std::string_view role);
  // As writes, without remembering it: for the many files of an output folder.
  void check_unused(const std::filesystem::path& path, std::string_view role) const;

 private:
  struct Use {
    std::string role;
    bool written;
  };
  std::map<std::string, Use> uses_;
};

// Creates a folder and its parents, unless it exists.
void make_folder(const std::filesystem::path& path);

}  // namespace gramlearn
