#include "run/harvest/elf_file.hpp"

#include <algorithm>
#include <cstring>

namespace gramlearn {
namespace {

template <typename Record>
Record record_at(std::string_view content, std::uint64_t offset) {
  Record record{};
  if (offset <= content.size() && sizeof record <= content.size() - offset) {
    std::memcpy(&record, content.data() + offset, sizeof record);
  }
  return record;
}

// Calls `visit` with the target of each "lea register, [rip + distance]".
template <typename Visit>
void for_each_loaded_address(std::string_view code, std::uint64_t address, Visit visit) {
  constexpr char opcode = '\x8D';
  constexpr std::size_t bytes_from_opcode = 6;
  for (std::size_t at = 0; (at = code.find(opcode, at + 1)) != std::string_view::npos;) {
    const bool wide = (code[at - 1] & 0xFB) == 0x48;
    if (wide && (record_at<std::uint8_t>(code, at + 1) & 0xC7) == 0x05) {
      visit(address + at + bytes_from_opcode + record_at<std::int32_t>(code, at + 2));
    }
  }
}

}  // namespace

ElfFile::ElfFile(std::string_view content)
    : content_(content), header_(record_at<Elf64_Ehdr>(content, 0)), constants_(content) {
  std::uint64_t room = content.size();  // sections of a sound file do not overlap
  for (std::size_t i = 0; header_.e_ident[EI_CLASS] == ELFCLASS64 && i < header_.e_shnum; ++i) {
    auto section = record_at<Elf64_Shdr>(content, header_.e_shoff + i * sizeof(Elf64_Shdr));
    section.sh_size = section.sh_type == SHT_NOBITS ? 0 : std::min(section.sh_size, room);
    room -= section.sh_size;
    sections_.push_back(section);
  }
  for (const Elf64_Shdr& section : sections_) {
    if (string_at(header_.e_shstrndx, section.sh_name) == ".rodata") {
      constants_ = content_of(section);
      constants_address_ = section.sh_addr;
    }
  }
}

std::string_view ElfFile::content_of(const Elf64_Shdr& section) const {
  return content_.substr(std::min<std::uint64_t>(section.sh_offset, content_.size()),
                         section.sh_size);
}

std::string_view ElfFile::string_at(std::size_t table, std::uint64_t offset) const {
  constexpr std::size_t max_length = 4096;
  const std::string_view strings = table < sections_.size() ? content_of(sections_[table]) : "";
  const std::string_view rest =
      strings.substr(std::min<std::uint64_t>(offset, strings.size()), max_length);
  return rest.substr(0, rest.find('\0'));
}

std::vector<std::string_view> ElfFile::variables() const {
  std::vector<std::string_view> parts;
  for (const Elf64_Shdr& section : sections_) {
    if (string_at(header_.e_shstrndx, section.sh_name).starts_with(".data")) {
      parts.push_back(content_of(section));
    }
  }
  return parts;
}

std::vector<ElfFile::Reference> ElfFile::references() const {
  std::vector<Reference> found;
  const auto add = [&](std::uint64_t address, std::uint64_t next_field = 0) {
    if (address - constants_address_ < constants_.size()) {
      found.push_back({address - constants_address_, next_field});
    }
  };
  for (const Elf64_Shdr& section : sections_) {
    const std::string_view bytes = content_of(section);
    if (constants_address_ == 0 || (section.sh_flags & SHF_ALLOC) == 0) {
      continue;
    }
    if ((section.sh_flags & SHF_EXECINSTR) != 0) {
      if (header_.e_machine == EM_X86_64) {
        for_each_loaded_address(bytes, section.sh_addr, add);
      }
    } else if (section.sh_type == SHT_RELA) {
      // Some linkers leave a pointer blank, and its value in the relocation alone.
      for (std::size_t at = 0; at < bytes.size(); at += sizeof(Elf64_Rela)) {
        add(record_at<Elf64_Rela>(bytes, at).r_addend);
      }
    } else if (section.sh_type == SHT_PROGBITS) {
      for (std::size_t at = 0; at < bytes.size(); at += sizeof(Elf64_Addr)) {
        add(record_at<Elf64_Addr>(bytes, at),
            record_at<std::uint64_t>(bytes, at + sizeof(Elf64_Addr)));
      }
    }
  }
  return found;
}

std::vector<std::string> ElfFile::dynamic_strings(std::int64_t tag) const {
  std::vector<std::string> strings;
  for (const Elf64_Shdr& section : sections_) {
    const std::string_view bytes = section.sh_type == SHT_DYNAMIC ? content_of(section) : "";
    for (std::size_t at = 0; at < bytes.size(); at += sizeof(Elf64_Dyn)) {
      if (const auto entry = record_at<Elf64_Dyn>(bytes, at); entry.d_tag == tag) {
        strings.emplace_back(string_at(section.sh_link, entry.d_un.d_val));
      }
    }
  }
  return strings;
}

}  // namespace gramlearn
