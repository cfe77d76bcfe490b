#include "gramlearn/derivation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "gramlearn/text.hpp"

namespace gramlearn {
namespace {

// Meets rules and the text between them in reading order, and writes each at once.
class DerivationWriter {
 public:
  DerivationWriter(const Bnf& bnf, std::string_view bytes, DerivationFormat format,
                   const std::function<void(std::string_view)>& write)
      : bytes_(bytes), as_json_(format == DerivationFormat::json), write_(write) {
    for (const Nonterminal& nonterminal : bnf.nonterminals) {
      const std::string quoted = (as_json_ ? quote_json : quote)(nonterminal.name);
      names_.push_back(as_json_ ? quoted : quoted.substr(1, quoted.size() - 2));
    }
  }

  void open(const DerivationNode& node) {
    text_up_to(node.begin, false);
    start_child();
    out_ += as_json_ ? fmt::format(R"({{"rule":{},"begin":{},"end":{},"children":[)",
                                   names_[node.symbol], node.begin, node.end)
                     : names_[node.symbol];
    ++depth_;
    childless_ = true;
  }

  void close(const DerivationNode& node) {
    text_up_to(node.end, childless_);
    out_ += as_json_ ? "]}" : "";
    childless_ = false;
    constexpr std::size_t piece = 1U << 16U;
    if (--depth_ == 0 || out_.size() >= piece) {
      out_ += depth_ == 0 && !as_json_ ? "\n" : "";
      write_(out_);
      out_.clear();
    }
  }

 private:
  // Beyond this depth a number replaces further indentation, which would take quadratic space.
  static constexpr std::size_t max_indent = 40;

  void start_child() {
    if (depth_ > 0 && as_json_) {
      out_ += childless_ ? "" : ",";
    } else if (depth_ > 0) {
      out_.append("\n").append(2 * std::min(depth_, max_indent), ' ');
      out_ += depth_ > max_indent ? fmt::format("[{}] ", depth_) : "";
    }
    childless_ = false;
  }

  void text_up_to(std::size_t end, bool only_child) {
    const std::string_view text = bytes_.substr(written_, depth_ == 0 ? 0 : end - written_);
    written_ = end;
    if (only_child && !as_json_) {
      out_.append(" ").append(quote(text));
    } else if (!text.empty()) {
      start_child();
      out_ += as_json_ ? R"({"text":)" + quote_json(text) + '}' : quote(text);
    }
  }

  std::string_view bytes_;
  bool as_json_;
  const std::function<void(std::string_view)>& write_;
  std::vector<std::string> names_;
  std::string out_;
  std::size_t written_ = 0;
  std::size_t depth_ = 0;
  bool childless_ = false;
};

}  // namespace

void write_derivation(const Derivation& derivation, const Bnf& bnf, std::string_view bytes,
                      DerivationFormat format, const std::function<void(std::string_view)>& write) {
  DerivationWriter writer(bnf, bytes, format, write);
  std::vector<std::size_t> open;
  for (std::size_t node = 0; node <= derivation.size(); ++node) {
    for (; !open.empty() && open.back() + derivation[open.back()].size == node; open.pop_back()) {
      writer.close(derivation[open.back()]);
    }
    if (node < derivation.size() &&
        (node == 0 || !bnf.nonterminals[derivation[node].symbol].helper)) {
      writer.open(derivation[node]);
      open.push_back(node);
    }
  }
}

}  // namespace gramlearn
