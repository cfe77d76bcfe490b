#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz/specimen.hpp"
#include "gramlearn/generate.hpp"

namespace gramlearn {

// Shortens a sentence by cuts, largest first. A cut replaces a phrase with a shortest one, or with
// a phrase of the same nonterminal inside it, which is also how a list loses an element. After a
// cut is kept the others are moved along, so nothing is parsed again.
class Trimmer {
 public:
  // Each offer costs a run of the target. AFL++'s own trimming takes about as many.
  static constexpr std::size_t max_cuts = 1024;

  Trimmer(const Specimen& specimen, Generator& generator);

  [[nodiscard]] bool has_cuts() const { return !cuts_.empty(); }
  [[nodiscard]] bool has_shrunk() const { return text_.size() < first_size_; }
  [[nodiscard]] const std::string& text() const { return text_; }
  std::optional<std::string_view> next();
  void keep();

 private:
  struct Phrase {
    NodeId first_node = 0;
    NodeId end_node = 0;
    std::uint32_t begin = 0;
    std::uint32_t end = 0;

    [[nodiscard]] std::size_t length() const { return end - begin; }
    [[nodiscard]] bool holds(NodeId node) const { return node >= first_node && node < end_node; }
  };

  struct Cut {
    Phrase outer;
    std::optional<Phrase> inner;
    std::string shortest;  // without an inner phrase

    [[nodiscard]] std::size_t new_length() const {
      return inner ? inner->length() : shortest.size();
    }
    [[nodiscard]] bool removes(const Phrase& phrase) const;
    [[nodiscard]] std::uint32_t moved(std::uint32_t offset) const;
  };

  std::string text_;
  std::size_t first_size_;
  std::vector<Cut> cuts_;  // the next one last
  std::optional<Cut> offered_;
  std::string offer_;
};

}  // namespace gramlearn
