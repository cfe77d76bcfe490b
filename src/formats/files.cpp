#include "gramlearn/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>
#include <system_error>

#include "formats/file_support.hpp"
#include "gramlearn/errors.hpp"

namespace gramlearn {
namespace {

namespace fs = std::filesystem;

using OpenFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

OpenFile open_file(const fs::path& path, const char* mode) {
  return {std::fopen(path.c_str(), mode), &std::fclose};
}

bool write_all(std::FILE* file, std::string_view bytes) {
  return (bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size()) &&
         std::fflush(file) == 0;
}

// The file that a write to `path` replaces.
fs::path behind_links(const fs::path& path) {
  std::error_code error;
  fs::path target = fs::weakly_canonical(fs::absolute(path, error), error);
  // That leaves a link to a file that does not exist yet.
  constexpr int max_links = 40;
  std::error_code absent;
  for (int links = 0; !error && links < max_links && fs::is_symlink(target, absent); ++links) {
    target = fs::weakly_canonical(target.parent_path() / fs::read_symlink(target), error);
  }
  if (error) {
    fail_on_file("write", path, error.value());
  }
  return target;
}

}  // namespace

void fail_on_file(std::string_view verb, const fs::path& path, int error) {
  std::string_view remedy = "check the path";
  if (error == EACCES || error == EPERM || error == EROFS) {
    remedy = "check its permissions, or choose another path";
  } else if (error == ENOSPC || error == EDQUOT || error == EFBIG) {
    remedy = "free some space, or choose another path";
  } else if (error == EISDIR) {
    remedy = "name a file";
  } else if (error == ENOENT && verb == "write") {
    remedy = "create its folder first";
  }
  throw InputError(fmt::format("{}: cannot {}: {}; {}", path.string(), verb,
                               std::generic_category().message(error), remedy));
}

void fail_on_size(std::string_view name, std::size_t limit, std::string_view unit) {
  const bool in_mebibytes = unit == "bytes" && limit > 0 && limit % limits::mebibyte == 0;
  throw InputError(fmt::format("{}: larger than the limit of {} {}; split it, or use a smaller one",
                               name, in_mebibytes ? limit / limits::mebibyte : limit,
                               in_mebibytes ? "MiB" : unit));
}

std::string identity_of(const fs::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) == 0) {
    return fmt::format("{}:{}", status.st_dev, status.st_ino);
  }
  const fs::path target = behind_links(path);
  return target.has_filename() ? target : target.parent_path();
}

bool is_stream(const fs::path& path) {
  std::error_code ignored;
  return path.native().starts_with("/dev/std") || path.native().starts_with("/dev/fd/") ||
         fs::is_other(path, ignored);
}

std::string read_file(const fs::path& path, std::size_t max_bytes) {
  const OpenFile file = open_file(path, "rbe");
  struct stat status{};
  if (!file || fstat(fileno(file.get()), &status) != 0) {
    fail_on_file("read", path, errno);
  }
  const auto size = static_cast<std::size_t>(S_ISREG(status.st_mode) ? status.st_size : 0);
  if (size > max_bytes) {
    fail_on_size(path.string(), max_bytes, "bytes");
  }
  std::string bytes;
  bytes.reserve(size);
  std::array<char, 16384> block{};
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), file.get())) {
    if (bytes.size() + count > max_bytes) {
      fail_on_size(path.string(), max_bytes, "bytes");
    }
    bytes.append(block.data(), count);
  }
  if (std::ferror(file.get()) != 0) {
    fail_on_file("read", path, errno);
  }
  return bytes;
}

void write_file(const fs::path& path, std::string_view bytes, Durability durability) {
  check_writable(path);
  struct stat old{};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (exists && !S_ISREG(old.st_mode)) {
    if (const OpenFile file = open_file(path, "wbe"); !file || !write_all(file.get(), bytes)) {
      fail_on_file("write", path, errno);
    }
    return;
  }
  const fs::path target = behind_links(path);
  const fs::path draft =
      target.parent_path() / fmt::format(".gramlearn-{}-{:x}", getpid(), std::random_device{}());
  const OpenFile file = open_file(draft, "wbxe");
  if (!file) {
    fail_on_file("write", path, errno);
  }
  const int descriptor = fileno(file.get());
  if ((exists && fchmod(descriptor, old.st_mode & ALLPERMS) != 0) ||
      !write_all(file.get(), bytes) ||
      (durability == Durability::on_disk && fsync(descriptor) != 0) ||
      std::rename(draft.c_str(), target.c_str()) != 0) {
    const int error = errno;
    unlink(draft.c_str());
    fail_on_file("write", path, error);
  }
}

void check_writable(const fs::path& path) {
  struct stat status{};
  const bool exists = stat(path.c_str(), &status) == 0;
  if (exists && S_ISDIR(status.st_mode)) {
    fail_on_file("write", path, EISDIR);
  }
  if (exists ? access(path.c_str(), W_OK) != 0 : errno != ENOENT) {
    fail_on_file("write", path, errno);
  }
  if ((!exists || S_ISREG(status.st_mode)) &&
      access(behind_links(path).parent_path().c_str(), W_OK | X_OK) != 0) {
    fail_on_file("write", path, errno);
  }
}

void make_folder(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) {
    fail_on_file("create the folder", path, error.value());
  }
}

}  // namespace gramlearn
