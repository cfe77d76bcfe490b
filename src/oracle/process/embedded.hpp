#pragma once

#include <string>

#include "oracle/process/posix.hpp"

namespace gramlearn {

// A binary from apps/helpers. They travel inside the library, so they need no installation.
class EmbeddedFile {
 public:
  enum class Which { fork_server, harness_host };

  explicit EmbeddedFile(Which which);

  // Good in any of our children, for as long as this lives.
  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  Descriptor file_;
  std::string path_;
};

}  // namespace gramlearn
