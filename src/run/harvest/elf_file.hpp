#pragma once

#include <elf.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gramlearn {

inline bool is_elf(std::string_view content) { return content.starts_with(ELFMAG); }

// A view of a 64-bit program or library. Whatever is damaged or missing counts as empty.
class ElfFile {
 public:
  // A place in the constants that something points to.
  struct Reference {
    std::size_t offset;
    std::uint64_t next_field;  // where Go and Rust keep a string's length
  };

  explicit ElfFile(std::string_view content);

  // The read-only data; the whole file if that is not marked.
  [[nodiscard]] std::string_view constants() const { return constants_; }
  // Initialised variables, which may be tables with their words inline.
  [[nodiscard]] std::vector<std::string_view> variables() const;
  // The pointers in tables, and on x86-64 the addresses that instructions load, in file order.
  [[nodiscard]] std::vector<Reference> references() const;
  // The strings of the dynamic section with this tag, such as DT_NEEDED.
  [[nodiscard]] std::vector<std::string> dynamic_strings(std::int64_t tag) const;

 private:
  [[nodiscard]] std::string_view content_of(const Elf64_Shdr& section) const;
  [[nodiscard]] std::string_view string_at(std::size_t table, std::uint64_t offset) const;

  std::string_view content_;
  Elf64_Ehdr header_;
  std::vector<Elf64_Shdr> sections_;
  std::string_view constants_;
  std::uint64_t constants_address_ = 0;
};

}  // namespace gramlearn
