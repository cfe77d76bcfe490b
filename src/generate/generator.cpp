// Expands leftmost first, on an explicit stack. The size bound is kept by counting slack: the bytes
// that remain once everything still pending has its shortest string. An alternative is eligible if
// its extra bytes fit in the slack. A call that is not last holds back a random part of the slack
// for what follows it, or else a sentence would grow only at its beginning.
//
// Slack does not stop rules that grow without writing, such as A ::= A A A | "". So choices also
// use up fuel, and without fuel every nonterminal takes its shortest derivation.

#include <algorithm>
#include <cstring>
#include <tuple>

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
  using StepId = Program::StepId;
  static constexpr std::uint32_t no_node = UINT32_MAX;

  // What to do when a call returns.
  struct Frame {
    StepId resume;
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
    fuel_ = 256 + 64 * static_cast<std::int64_t>(std::min(max_bytes, limits::mebibyte));
    if (derivation != nullptr) {  // leaves nodes for finishing what is pending
      fuel_ = std::min<std::int64_t>(fuel_, limits::derivation_nodes / 16);
    }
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
    const StepId root = program_.step_for(symbol);
    slack_ -= allowance;
    slack_ += derivation_ != nullptr ? run<true>(root, allowance) : run<false>(root, allowance);
  }

  // Returns the slack that is left. The hot state is local, since writing bytes could alias
  // members, and masks stand in for the branches that would depend on chance.
  template <bool with_nodes>
  std::uint32_t run(StepId at, std::uint32_t slack) {
    Random random = random_;
    std::int64_t fuel = fuel_;
    char* cursor = cursor_;
    const Step* const steps = (with_nodes ? program_.steps : program_.quick_steps).data();
    const Program::Characters* const classes = program_.classes.data();
    const char* const printable = program_.printable.data();
    Frame* top = stack_.data();
    Frame* last = &stack_.back();
    for (*top = {Program::stop, 0, no_node}; at != Program::stop;) {
      const Step& step = steps[at];
      const std::uint64_t bits = random.next();  // for the choice, the share and the character
      slack -= step.extra;
      std::memcpy(cursor, &step, sizeof(std::uint64_t));
      cursor += step.text_size;
      if (const Program::Characters& chars = classes[step.characters];
          (bits & 15U) < chars.sixteenths_any) [[unlikely]] {
        std::tie(cursor, slack) = write_any(chars, random.next(), cursor, slack);
      } else {
        *cursor =
            printable[chars.first_printable + ((bits & 0xFFFFU) * chars.printable_count >> 16U)];
        cursor += static_cast<std::size_t>(step.characters != 0);
      }

      const std::uint32_t goes_on = mask(step.next != Program::idle);
      const auto held_back =
          static_cast<std::uint32_t>((bits >> 16U & 0xFFFFU) * slack >> 17U) & goes_on;
      slack -= held_back;
      std::uint32_t count = step.call.count;
      if (--fuel < 0 || step.call.max_extra > slack) [[unlikely]] {
        count = eligible(step.call, slack, fuel >= 0);
      }
      const auto chosen = static_cast<StepId>(step.call.first + Random::scale(bits >> 32U, count));
      const std::uint32_t calls = mask(count != 0);

      if (top == last) [[unlikely]] {
        stack_.resize(2 * stack_.size());
        top = &stack_[stack_.size() / 2 - 1];
        last = &stack_.back();
      }
      top[1] = {step.next, held_back,
                with_nodes && count != 0 ? open_call(at, chosen, cursor) : no_node};
      top += (with_nodes ? goes_on | calls : goes_on) & 1U;
      if (with_nodes && count == 0 && top->node != no_node) {
        close_node(top->node, cursor);
      }
      at = (chosen & calls) | (top->resume & ~calls);
      slack += top->held_back & ~calls;
      top -= ~calls & static_cast<std::uint32_t>(at != Program::stop);
    }
    random_ = random;
    fuel_ = fuel;
    cursor_ = cursor;
    return slack;
  }

  static std::uint32_t mask(bool condition) { return 0 - static_cast<std::uint32_t>(condition); }

  // How many of the callee's productions may be chosen; none skips the call.
  [[nodiscard]] std::uint32_t eligible(const Program::Choices& call, std::uint32_t slack,
                                       bool has_fuel) const {
    if (call.count == 0) {
      return 0;
    }
    if (!has_fuel) {
      const ProductionId shortest = program_.sources[call.first].production;
      const bool needed =
          derivation_ != nullptr
              ? program_.empty_tree[program_.productions[shortest].head] == EmptyTree::small
              : program_.production_bytes[shortest] > 0;
      return needed ? 1 : 0;
    }
    const auto choices = std::span(program_.steps).subspan(call.first, call.count);
    return std::ranges::upper_bound(choices, slack, {}, &Step::extra) - choices.begin();
  }

  // Any member of any range, if it fits. Returns the new cursor and slack.
  static std::pair<char*, std::uint32_t> write_any(const Program::Characters& characters,
                                                   std::uint64_t bits, char* cursor,
                                                   std::uint32_t slack) {
    const auto& ranges = characters.all.ranges();
    const auto [low, high] = ranges[Random::scale(static_cast<std::uint32_t>(bits), ranges.size())];
    const auto code = static_cast<char32_t>(low + Random::scale(bits >> 32U, high - low + 1));
    const std::size_t least = encoded_size(characters.shortest);
    std::string bytes;
    append_encoded(bytes, encoded_size(code) - least > slack ? characters.shortest : code);
    return {std::ranges::copy(bytes, cursor).out, slack - (bytes.size() - least)};
  }

  std::uint32_t open_call(StepId at, StepId chosen, const char* cursor) {
    const Symbol callee = program_.sources[at].callee;
    check_derivation_size(derivation_->size());
    return open_node(callee, program_.sources[chosen].production, cursor);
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
  std::vector<Frame> stack_ = std::vector<Frame>(64);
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
