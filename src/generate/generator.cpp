// Expands leftmost first, on an explicit stack. The size bound is kept by counting slack: the bytes
// that remain once everything still pending has its shortest string. An alternative is eligible if
// its extra bytes fit in the slack. A call that is not last holds back a random part of the slack
// for what follows it, or else a sentence would grow only at its beginning.
//
// Slack does not stop rules that grow without writing, such as A ::= A A A | "". So choices also
// use up fuel, and without fuel every nonterminal takes its shortest derivation.

#include <algorithm>
#include <cstring>

#include "generate/program.hpp"
#include "generate/random.hpp"
#include "gramlearn/generate.hpp"
#include "gramlearn/limits.hpp"
#include "gramlearn/text.hpp"
#include "parse/derivation_limit.hpp"

namespace gramlearn {

using generating::Program;

class Generator::Engine {
 public:
  Engine(const Bnf& bnf, std::uint64_t seed) : program_(bnf), random_(seed) {}

  [[nodiscard]] const Program& program() const { return program_; }

  bool append(Symbol symbol, std::size_t max_bytes, std::string& out, Derivation* derivation) {
    if (!begin(program_.min_bytes(symbol), max_bytes, out, derivation)) {
      return false;
    }
    expand(symbol, slack_);
    out.append(buffer_.get(), cursor_);
    return true;
  }

  bool append_through(ProductionId production, std::size_t max_bytes, std::string& out,
                      Derivation* derivation) {
    if (!begin(program_.min_bytes_through(production), max_bytes, out, derivation)) {
      return false;
    }
    // From the production up to the start: each production, and the index that leads down.
    std::vector<std::pair<ProductionId, std::size_t>> path{{production, SIZE_MAX}};
    for (Symbol head = program_.productions[production].head; head != start_symbol;) {
      const Program::Context& context = program_.contexts[head];
      path.emplace_back(context.parent, context.index);
      head = program_.productions[context.parent].head;
    }
    std::vector<std::uint32_t> nodes;
    for (auto level = path.rbegin(); level != path.rend(); ++level) {
      const auto& [head, body] = program_.productions[level->first];
      nodes.push_back(derivation_ != nullptr ? open_node(head, level->first, cursor_) : 0);
      expand_all(std::span(body).first(std::min(level->second, body.size())));
    }
    for (const auto& [used, index] : path) {
      const std::span body = program_.productions[used].body;
      expand_all(body.subspan(index < body.size() ? index + 1 : body.size()));
      if (derivation_ != nullptr) {
        close_node(nodes.back(), cursor_);
      }
      nodes.pop_back();
    }
    out.append(buffer_.get(), cursor_);
    return true;
  }

 private:
  using Step = Program::Step;

  // What to do when a call returns.
  struct Frame {
    const Step* resume;  // none after a last step
    std::uint32_t held_back;
    std::uint32_t node;
  };

  bool begin(std::uint64_t min_bytes, std::size_t max_bytes, const std::string& out,
             Derivation* derivation) {
    max_bytes = std::min(max_bytes, limits::input_bytes);
    if (min_bytes > max_bytes) {
      return false;
    }
    // Steps copy whole words, and so write past their text.
    if (const std::size_t needed = max_bytes + sizeof(Step); needed > capacity_) {
      capacity_ = std::max(needed, 2 * capacity_);
      buffer_ = std::make_unique_for_overwrite<char[]>(capacity_);
    }
    cursor_ = buffer_.get();
    slack_ = static_cast<std::uint32_t>(max_bytes - min_bytes);
    fuel_ = 256 + 32 * static_cast<std::int64_t>(std::min(max_bytes, limits::mebibyte));
    base_offset_ = out.size();
    derivation_ = derivation;
    return true;
  }

  void expand_all(std::span<const Symbol> symbols) {
    for (const Symbol symbol : symbols) {
      expand(symbol, slack_ / 4);
    }
  }

  // Spends at most `allowance` of the slack.
  void expand(Symbol symbol, std::uint32_t allowance) {
    const Step root{
        .operand =
            static_cast<std::uint32_t>(is_terminal(symbol) ? terminal_index(symbol) : symbol),
        .action = is_terminal(symbol) ? Program::Action::character : Program::Action::call,
        .last = true};
    slack_ -= allowance;
    slack_ += derivation_ != nullptr ? run<true>(&root, allowance) : run<false>(&root, allowance);
  }

  // Returns the slack that is left. The hot state is local, since writing bytes could alias
  // members.
  template <bool with_nodes>
  std::uint32_t run(const Step* step, std::uint32_t slack) {
    Random random = random_;
    std::int64_t fuel = fuel_;
    char* cursor = cursor_;
    const Step* const steps = program_.steps.data();
    for (stack_.clear(); step != nullptr;) {
      std::memcpy(cursor, step, sizeof(std::uint64_t));
      cursor += step->text_size;
      const Step* next = step->last ? nullptr : step + 1;
      const auto callee = static_cast<Symbol>(step->operand);
      if (step->action == Program::Action::call &&
          (--fuel > 0 || with_nodes || program_.shortest.cost[callee] > 0)) {
        const std::uint64_t bits = random.next();
        const auto held_back = static_cast<std::uint32_t>(
            next == nullptr ? 0 : Random::scale(static_cast<std::uint32_t>(bits), slack / 2));
        slack -= held_back;
        const Program::Alternative& chosen = choose(callee, fuel > 0 ? bits >> 32U : 0, slack);
        slack -= chosen.extra;
        if constexpr (with_nodes) {
          check_derivation_size(derivation_->size() +
                                (fuel > 0 ? 0 : program_.shortest.nodes[callee]));
          stack_.push_back({next, held_back, open_node(callee, chosen.production, cursor)});
        } else if (next != nullptr) {
          stack_.push_back({next, held_back, 0});
        }
        step = steps + chosen.first_step;
        continue;
      }
      if (step->action == Program::Action::character) {
        cursor = write_character(program_.terminals[step->operand], random.next(), slack, cursor);
      }
      for (step = next; step == nullptr && !stack_.empty(); stack_.pop_back()) {
        step = stack_.back().resume;
        slack += stack_.back().held_back;
        if constexpr (with_nodes) {
          close_node(stack_.back().node, cursor);
        }
      }
    }
    random_ = random;
    fuel_ = fuel;
    cursor_ = cursor;
    return slack;
  }

  [[nodiscard]] const Program::Alternative& choose(Symbol head, std::uint64_t bits,
                                                   std::uint32_t slack) const {
    const Program::Choices& choices = program_.choices[head];
    const Program::Alternative* first = &program_.alternatives[choices.first];
    std::size_t count = choices.count;
    if (choices.max_extra > slack) {
      count =
          std::ranges::upper_bound(first, first + count, slack, {}, &Program::Alternative::extra) -
          first;
    }
    return first[Random::scale(static_cast<std::uint32_t>(bits), count)];
  }

  // Fifteen times in sixteen a printable ASCII member, if there is one. Otherwise any member of any
  // range, if it fits.
  static char* write_character(const Program::Characters& characters, std::uint64_t bits,
                               std::uint32_t& slack, char* cursor) {
    const auto high_bits = static_cast<std::uint32_t>(bits >> 32U);
    if ((bits & 15U) != 0 && !characters.printable.empty()) {
      *cursor = characters.printable[Random::scale(high_bits, characters.printable.size())];
      return cursor + 1;
    }
    const auto& ranges = characters.all.ranges();
    const auto [low, high] = ranges[Random::scale(static_cast<std::uint32_t>(bits), ranges.size())];
    auto code = static_cast<char32_t>(low + Random::scale(high_bits, high - low + 1));
    const std::size_t least = encoded_size(characters.shortest);
    code = encoded_size(code) - least > slack ? characters.shortest : code;
    slack -= static_cast<std::uint32_t>(encoded_size(code) - least);
    std::string bytes;
    append_encoded(bytes, code);
    return std::ranges::copy(bytes, cursor).out;
  }

  [[nodiscard]] std::uint32_t offset_of(const char* cursor) const {
    return static_cast<std::uint32_t>(base_offset_ + (cursor - buffer_.get()));
  }

  std::uint32_t open_node(Symbol symbol, ProductionId production, const char* cursor) {
    derivation_->push_back({symbol, production, offset_of(cursor)});
    return static_cast<std::uint32_t>(derivation_->size() - 1);
  }

  void close_node(std::uint32_t node, const char* cursor) {
    (*derivation_)[node].end = offset_of(cursor);
    (*derivation_)[node].size = static_cast<std::uint32_t>(derivation_->size()) - node;
  }

  Program program_;
  Random random_;
  std::vector<Frame> stack_;
  std::unique_ptr<char[]> buffer_;
  std::size_t capacity_ = 0;

  // The string being written.
  char* cursor_ = nullptr;
  std::uint32_t slack_ = 0;
  std::int64_t fuel_ = 0;
  std::size_t base_offset_ = 0;
  Derivation* derivation_ = nullptr;
};

namespace {

std::optional<std::size_t> size_if_any(std::uint64_t bytes) {
  return bytes == Cheapest::none ? std::nullopt : std::optional<std::size_t>(bytes);
}

}  // namespace

Generator::Generator(const Bnf& bnf, std::uint64_t seed)
    : engine_(std::make_unique<Engine>(bnf, seed)) {}
Generator::Generator(Generator&&) noexcept = default;
Generator& Generator::operator=(Generator&&) noexcept = default;
Generator::~Generator() = default;

std::optional<std::size_t> Generator::min_bytes(Symbol symbol) const {
  return size_if_any(engine_->program().min_bytes(symbol));
}

bool Generator::append(Symbol symbol, std::size_t max_bytes, std::string& out,
                       Derivation* derivation) {
  return engine_->append(symbol, max_bytes, out, derivation);
}

bool Generator::append_through(ProductionId production, std::size_t max_bytes, std::string& out,
                               Derivation* derivation) {
  return engine_->append_through(production, max_bytes, out, derivation);
}

}  // namespace gramlearn
