#pragma once

#include <string_view>

#include "oracle/process/child.hpp"
#include "oracle/process/embedded.hpp"
#include "oracle/process/runner.hpp"

namespace gramlearn {

// The worker that hosts a harness, with the runtimes of the harness's sanitizers preloaded.
class HarnessHost {
 public:
  HarnessHost(const RunContext& context, const Waiter& waiter);

  [[nodiscard]] const Invocation& invocation() const { return invocation_; }

 private:
  EmbeddedFile program_{EmbeddedFile::Which::harness_host};
  Invocation invocation_;
};

// What to do about a harness that fails to load with this message.
std::string_view harness_remedy(std::string_view failure);

}  // namespace gramlearn
