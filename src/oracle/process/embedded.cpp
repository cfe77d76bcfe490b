#include "oracle/process/embedded.hpp"

#include <fmt/core.h>
#include <sys/mman.h>

// Defined by apps/helpers/embed.S.
extern "C" {
extern const char gramlearn_fork_server[];
extern const unsigned gramlearn_fork_server_size;
extern const char gramlearn_harness_host[];
extern const unsigned gramlearn_harness_host_size;
}

namespace gramlearn {

EmbeddedFile::EmbeddedFile(Which which)
    : file_(memfd_create("gramlearn-helper", MFD_CLOEXEC), "make a file in memory"),
      path_(fmt::format("/proc/{}/fd/{}", getpid(), file_.get())) {
  overwrite(file_, which == Which::fork_server
                       ? std::string_view(gramlearn_fork_server, gramlearn_fork_server_size)
                       : std::string_view(gramlearn_harness_host, gramlearn_harness_host_size));
}

}  // namespace gramlearn
