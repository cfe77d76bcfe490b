// A sanitizer's runtime must be in a process from its start, so it cannot come in with dlopen. GCC
// makes it a dependency of the library, and Clang leaves its symbols undefined for the program to
// supply. `ldd -r` shows both, also where only a library behind the harness is instrumented.

#include "oracle/process/harness.hpp"

#include <fmt/format.h>
#include <re2/re2.h>
#include <sys/mman.h>
#include <sys/utsname.h>

#include <cstdlib>

#include "gramlearn/limits.hpp"

namespace gramlearn {
namespace {

// Empty if there is no such tool.
std::string output_of_tool(const std::vector<std::string>& words, const RunContext& context,
                           const Waiter& waiter) {
  constexpr double limit_seconds = 60;
  const std::optional<std::string> program = find_on_path(words[0]);
  if (!program) {
    return "";
  }
  const Descriptor file(memfd_create("gramlearn-output", MFD_CLOEXEC), "make a file in memory");
  const Child child({*program, words, context.workspace.environment()},
                    {context.null.get(), file.get(), file.get()});
  return waiter.wait_readable(child.exit_fd(), deadline_after(limit_seconds))
             ? read_start(fmt::format("/proc/self/fd/{}", file.get()), limits::input_bytes)
             : "";
}

// Empty if the compiler is missing or has no such file.
std::string file_of_compiler(const std::string& compiler, const std::string& name,
                             const RunContext& context, const Waiter& waiter) {
  const std::string path = output_of_tool({compiler, "-print-file-name=" + name}, context, waiter);
  return path.starts_with('/') ? path.substr(0, path.find('\n')) : "";
}

std::vector<std::string> sanitizer_runtimes(const RunContext& context, const Waiter& waiter) {
  const std::string needs =
      output_of_tool({"ldd", "-r", context.command.program()}, context, waiter);
  if (std::string linked; RE2::PartialMatch(
          needs, R"((?m)^\s*lib(?:clang_rt\.)?(?:a|hwa|l|t)san[-.]\S* => (/.*) \(0x)", &linked)) {
    return {linked};
  }
  utsname system{};
  uname(&system);
  std::vector<std::string> runtimes;
  for (const std::string kind : {"asan", "tsan", "ubsan"}) {
    if (needs.find("undefined symbol: __" + kind) == std::string::npos) {
      continue;
    }
    const std::string name = fmt::format("libclang_rt.{}{}-{}.so", kind,
                                         kind == "ubsan" ? "_standalone" : "", system.machine);
    const std::string clangs = file_of_compiler("clang", name, context, waiter);
    const std::string gccs = file_of_compiler("gcc", "lib" + kind + ".so", context, waiter);
    // Both have one interface, but only Clang's include UBSan. Its TSan crashes when preloaded.
    if (!clangs.empty() && (kind != "tsan" || gccs.empty())) {
      return {clangs};
    }
    if (!gccs.empty()) {
      runtimes.push_back(gccs);
    }
  }
  return runtimes;
}

}  // namespace

HarnessHost::HarnessHost(const RunContext& context, const Waiter& waiter)
    : invocation_{program_.path(), context.command.words(), context.workspace.environment()} {
  invocation_.arguments[0] = context.command.program();
  const char* given = std::getenv("LD_PRELOAD");
  const std::string preloaded = given != nullptr ? given : "";
  if (RE2::PartialMatch(preloaded, R"(lib(clang_rt\.)?\w+san[-._])")) {
    return;
  }
  if (const std::vector<std::string> runtimes = sanitizer_runtimes(context, waiter);
      !runtimes.empty()) {
    set_variable(invocation_.environment, "LD_PRELOAD",
                 fmt::format("{}:{}", fmt::join(runtimes, ":"), preloaded));
  }
}

std::string_view harness_remedy(std::string_view failure) {
  const auto says = [&](std::string_view part) {
    return failure.find(part) != std::string_view::npos;
  };
  if (says("undefined symbol: __msan")) {
    return "MemorySanitizer has no shared runtime, so link the harness into a program and use that";
  }
  if (RE2::PartialMatch(std::string(failure), R"(symbol: __\w+san_|San runtime|libclang_rt)")) {
    return "its sanitizer's runtime was not found; put its compiler on PATH as clang, or name the "
           "runtime in LD_PRELOAD";
  }
  if (says("undefined symbol") && !says("LLVMFuzzerTestOneInput")) {
    return "link it with the library that defines this symbol";
  }
  if (says("cannot open shared object")) {
    return "install that library, or name its folder in LD_LIBRARY_PATH";
  }
  if (failure.starts_with("it ")) {
    return "check its initialisation, and the arguments after its name";
  }
  return "--driver harness needs a shared library that exports LLVMFuzzerTestOneInput";
}

}  // namespace gramlearn
