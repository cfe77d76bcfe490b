#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <set>

#include "formats/file_support.hpp"
#include "formats/json_reader.hpp"
#include "gramlearn/errors.hpp"
#include "gramlearn/files.hpp"
#include "gramlearn/text.hpp"

namespace gramlearn {
namespace {

namespace fs = std::filesystem;

// None unless the text is a JSON list of strings, and has some. Stops one past the limit.
std::optional<std::vector<std::string>> listed_inputs(std::string_view text) {
  std::vector<std::string> items;
  try {
    JsonReader json(text, "", "");
    json.array([&] {
      if (std::string item = encode(json.string()); items.size() <= limits::corpus_inputs) {
        items.push_back(std::move(item));
      }
    });
    json.end();
  } catch (const InputError&) {
    return std::nullopt;
  }
  return items.empty() ? std::nullopt : std::optional(std::move(items));
}

class InputCollector {
 public:
  explicit InputCollector(std::size_t max_bytes_each) : max_bytes_each_(max_bytes_each) {}

  void add_path(const fs::path& path) {
    source_ = path.string();
    try {
      std::error_code ignored;  // Reading it as a file reports the same error.
      if (fs::is_directory(path, ignored)) {
        add_folder(path);
      } else {
        add_file(path);
      }
    } catch (const fs::filesystem_error& error) {
      fail_on_file("read", error.path1().empty() ? path : error.path1(), error.code().value());
    }
  }

  Inputs finish() && { return std::move(inputs_); }

 private:
  void add_file(const fs::path& path) {
    std::string text = read_file(path, limits::corpus_bytes);
    if (!seen_.insert(identity_of(path)).second) {
      return;
    }
    std::optional<std::vector<std::string>> items = listed_inputs(text);
    if (!items) {
      count(text.size());
      add(source_, std::move(text));
      return;
    }
    for (std::size_t index = 0; index < items->size(); ++index) {
      count((*items)[index].size());
      add(fmt::format("{}[{}]", source_, index), std::move((*items)[index]));
    }
  }

  // Within one folder every name of a file counts, as `parse` owes each a verdict.
  void add_folder(const fs::path& root) {
    std::vector<std::string> identities;
    for (const std::string& name : files_below(root)) {
      if (std::string identity = identity_of(name); !seen_.contains(identity)) {
        identities.push_back(std::move(identity));
        add(name, read_file(name, max_bytes_each_));
      }
    }
    seen_.insert(identities.begin(), identities.end());
  }

  std::vector<std::string> files_below(const fs::path& root) {
    // A link to a folder around the root is a cycle too, and would draw in all its neighbours.
    std::set<std::string> around;
    for (fs::path up = fs::canonical(root); up.has_relative_path();) {
      up = up.parent_path();
      around.insert(identity_of(up));
    }
    std::vector<std::string> files;
    for (std::set<fs::path> open{root}; !open.empty();) {
      const fs::path folder = open.extract(open.begin()).value();
      const std::string identity = identity_of(folder);
      if (around.contains(identity)) {
        skip(folder, "it links to a folder around " + source_);
      } else if (seen_.insert(identity).second) {
        list_folder(folder, files, open);
      }
    }
    std::ranges::sort(files);
    return files;
  }

  void list_folder(const fs::path& folder, std::vector<std::string>& files,
                   std::set<fs::path>& subfolders) {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      if (entry.path().filename().native().starts_with('.')) {
        continue;
      }
      std::error_code error;
      const fs::file_status status = entry.status(error);
      if (fs::is_directory(status)) {
        subfolders.insert(entry.path());
      } else if (fs::is_regular_file(status)) {
        count(entry.file_size());
        files.push_back(entry.path().string());
      } else {
        skip(entry.path(), error ? error.message() : "it is no regular file");
      }
    }
  }

  void skip(const fs::path& path, std::string_view reason) {
    inputs_.notes.push_back(fmt::format("Skipped {}: {}.", path.string(), reason));
  }

  void count(std::uintmax_t bytes) {
    bytes_ += bytes;
    if (bytes_ > limits::corpus_bytes) {
      fail_on_size(source_, limits::corpus_bytes, "bytes");
    }
    if (++count_ > limits::corpus_inputs) {
      fail_on_size(source_, limits::corpus_inputs, "inputs");
    }
  }

  void add(std::string name, std::string text) {
    if (text.size() > max_bytes_each_) {
      fail_on_size(name, max_bytes_each_, "bytes");
    }
    inputs_.names.push_back(std::move(name));
    inputs_.texts.push_back(std::move(text));
  }

  std::size_t max_bytes_each_;
  std::string source_;
  std::set<std::string> seen_;
  std::uintmax_t bytes_ = 0;
  std::size_t count_ = 0;
  Inputs inputs_;
};

}  // namespace

Inputs read_all_inputs(std::span<const std::string> paths, std::size_t max_bytes_each) {
  InputCollector collector(max_bytes_each);
  for (const std::string& path : paths) {
    collector.add_path(path);
  }
  return std::move(collector).finish();
}

Inputs read_inputs(const fs::path& path, std::size_t max_bytes_each) {
  return read_all_inputs({&path.native(), 1}, max_bytes_each);
}

}  // namespace gramlearn
