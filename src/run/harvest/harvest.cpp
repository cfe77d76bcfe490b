// Which files may hold a parser's words, and the entry points of the harvest.

#include "run/harvest/harvest.hpp"

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <dlfcn.h>
#include <gnu/libc-version.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <iomanip>
#include <set>
#include <sstream>

#include "gramlearn/files.hpp"
#include "gramlearn/process_oracle.hpp"
#include "gramlearn/words.hpp"
#include "oracle/process/command.hpp"
#include "run/harvest/elf_file.hpp"
#include "run/harvest/ranking.hpp"
#include "run/word_list.hpp"

namespace gramlearn {
namespace {

namespace fs = std::filesystem;

// The C and C++ runtime, locale data, and the state of the machine.
bool is_system_file(const fs::path& file) {
  constexpr std::array folders{"/dev/",
                               "/etc/",
                               "/proc/",
                               "/run/",
                               "/sys/",
                               "/usr/lib/locale/",
                               "/usr/share/i18n/",
                               "/usr/share/locale/",
                               "/usr/share/zoneinfo/"};
  constexpr std::array libraries{
      "ld-linux",   "ld-musl",   "libasan.",    "libc.",    "libc++",    "libclang_rt.",
      "libdl.",     "libgcc_s.", "libicudata.", "libm.",    "libnss_",   "libpthread.",
      "libresolv.", "librt.",    "libstdc++.",  "libtsan.", "libubsan.", "libutil."};
  const std::string name = file.filename();
  const auto holds_file = [&](const char* folder) { return file.native().starts_with(folder); };
  const auto names_file = [&](const char* library) { return name.starts_with(library); };
  return std::ranges::any_of(folders, holds_file) || std::ranges::any_of(libraries, names_file) ||
         file.parent_path().filename() == "gconv";
}

// The programs that follow the word "exec" in a script.
std::vector<fs::path> exec_targets(const std::string& script) {
  std::vector<fs::path> programs;
  std::istringstream words(script);
  for (std::string word; words >> word;) {
    try {
      if (word == "exec" && words >> std::quoted(word)) {
        programs.emplace_back(Command({word}, Command::Kind::program).program());
      }
    } catch (const OracleError&) {
      continue;  // a variable or a redirection, which names no program
    }
  }
  return programs;
}

// Looks where the loader does, short of reading its cache.
std::vector<fs::path> needed_libraries(const ElfFile& program, const fs::path& origin) {
  std::vector<std::string> lists = program.dynamic_strings(DT_RPATH);
  if (const char* variable = std::getenv("LD_LIBRARY_PATH")) {
    lists.emplace_back(variable);
  }
  std::ranges::move(program.dynamic_strings(DT_RUNPATH), std::back_inserter(lists));
  lists.emplace_back("/usr/local/lib");
  if (Dl_info libc{}; dladdr(gnu_get_libc_version(), &libc) != 0) {
    lists.push_back(fs::path(libc.dli_fname).parent_path());
  }
  lists.emplace_back("/usr/lib");
  std::vector<fs::path> folders;
  for (const std::string& list : lists) {
    for (const absl::string_view folder : absl::StrSplit(list, ':')) {
      folders.emplace_back(absl::StrReplaceAll(
          folder, {{"$ORIGIN", origin.native()}, {"${ORIGIN}", origin.native()}}));
    }
  }
  std::vector<fs::path> libraries;
  for (const std::string& name : program.dynamic_strings(DT_NEEDED)) {
    std::error_code ignored;
    const auto home = std::ranges::find_if(
        folders, [&](const fs::path& folder) { return fs::exists(folder / name, ignored); });
    if (home != folders.end()) {
      libraries.push_back(*home / name);
    }
  }
  return libraries;
}

void rank_files(std::vector<fs::path> queue, Ranking& ranking,
                const std::function<bool()>& interrupted) {
  // These bound the time. Anything larger that is not a program is data or an archive.
  constexpr std::size_t max_script_bytes = 16 * limits::mebibyte;
  std::size_t bytes_left = 256 * limits::mebibyte;

  std::set<fs::path> seen;
  for (std::size_t next = 0; next < queue.size(); ++next) {
    std::error_code error;
    const fs::path file = fs::canonical(queue[next], error);
    if (!fs::is_regular_file(file, error) || is_system_file(file) || !seen.insert(file).second) {
      continue;
    }
    std::string content;
    try {
      content = fs::file_size(file, error) <= bytes_left ? read_file(file, bytes_left) : "";
    } catch (const InputError&) {
      continue;  // a program may be executable and yet unreadable
    }
    if (is_elf(content)) {
      std::ranges::move(needed_libraries(ElfFile(content), file.parent_path()),
                        std::back_inserter(queue));
    } else if (content.size() > max_script_bytes) {
      continue;
    } else if (content.starts_with("#!")) {
      std::ranges::move(exec_targets(content), std::back_inserter(queue));
    }
    bytes_left -= content.size();
    ranking.add_file(content, interrupted);
  }
}

}  // namespace

std::vector<std::string> find_keywords(std::string_view content) {
  constexpr std::size_t max_words = 2000;
  Ranking ranking({});
  ranking.add_file(content);
  std::vector<std::string> words = ranking.whole_words();
  words.resize(std::min(words.size(), max_words));
  return words;
}

std::vector<std::string> harvest_words(std::span<const fs::path> files,
                                       std::span<const std::string> seeds) {
  Ranking ranking(seeds);
  rank_files({files.begin(), files.end()}, ranking, {});
  return std::move(ranking).all_words();
}

std::vector<std::string> harvest_words(ProcessOracle& program, std::span<const std::string> seeds) {
  return harvest_within({}, program, seeds);
}

std::vector<std::string> harvest_within(const Budget& run, ProcessOracle& program,
                                        std::span<const std::string> seeds) {
  constexpr double share_of_time = 0.2;
  Budget share = run;
  if (share.max_seconds) {
    *share.max_seconds *= share_of_time;
  }
  const std::function<bool()> interrupted = watch_budget(share);
  std::vector<fs::path> files = program.code_files();
  if (!seeds.empty()) {
    std::ranges::move(program.files_read(seeds.front()), std::back_inserter(files));
  }
  Ranking ranking(seeds);
  try {
    rank_files(std::move(files), ranking, interrupted);
  } catch (const Stopped& stopped) {
    if (stopped.reason() != StopReason::time_budget) {
      throw;
    }
  }
  return std::move(ranking).all_words();
}

}  // namespace gramlearn
