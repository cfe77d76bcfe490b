#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

#include "oracle/process/posix.hpp"

namespace gramlearn {

// A temporary folder and an environment for the processes of one oracle. When the workspace ends,
// even by kill -9, the folder is removed and every process with that environment is killed.
class Workspace {
 public:
  Workspace();
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  // Ours, with TMPDIR inside the folder, options for sanitizers, and a mark.
  [[nodiscard]] const std::vector<std::string>& environment() const { return environment_; }

 private:
  std::filesystem::path folder_;
  std::vector<std::string> environment_;
  Descriptor lifeline_;
  pid_t janitor_ = -1;
};

// Replaces or adds NAME=VALUE.
void set_variable(std::vector<std::string>& environment, const std::string& name,
                  const std::string& value);

}  // namespace gramlearn
