// A mutation picks a few disjoint nodes of a derivation, and copies the text while it replaces
// their phrases with others of the same nonterminal. No tree is built, so the cost is that of the
// copy. The fuzzer hands back the few results that it keeps, and only those are parsed.

#include "gramlearn/mutator.hpp"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <deque>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "fuzz/specimen.hpp"
#include "fuzz/trimmer.hpp"
#include "generate/random.hpp"
#include "gramlearn/budget.hpp"
#include "gramlearn/errors.hpp"
#include "gramlearn/generate.hpp"
#include "gramlearn/limits.hpp"
#include "gramlearn/parse.hpp"
#include "gramlearn/passes.hpp"

namespace gramlearn {
namespace {

// The text of a phrase around an inner one of the same nonterminal.
using Surround = std::pair<std::string_view, std::string_view>;

// The sentences seen so far, and their distinct short phrases by nonterminal.
struct Collection {
  explicit Collection(std::size_t nonterminals) : phrases(nonterminals), surrounds(nonterminals) {}

  const Specimen& add(std::string_view text, Derivation derivation) {
    constexpr std::size_t max_donated_bytes = 512;
    const Specimen& specimen = specimens.emplace_back(std::string(text), std::move(derivation));
    by_text.emplace(specimen.text, &specimen);
    constexpr std::size_t bytes_per_node = 2 * sizeof(DerivationNode);  // with the indexes
    bytes += text.size() + specimen.nodes.size() * bytes_per_node;
    for (const DerivationNode& node : specimen.nodes) {
      const std::string_view phrase = specimen.slice(node.begin, node.end);
      if (phrase.size() <= max_donated_bytes && known_phrases.emplace(node.symbol, phrase).second) {
        phrases[node.symbol].push_back(phrase);
      }
    }
    for (const std::vector<Nesting>& group : specimen.nesting_groups) {
      for (const Nesting& nesting : group) {
        const DerivationNode& outer = specimen.nodes[nesting.outer];
        const DerivationNode& inner = specimen.nodes[nesting.inner];
        const Surround surround{specimen.slice(outer.begin, inner.begin),
                                specimen.slice(inner.end, outer.end)};
        if (surround.first.size() + surround.second.size() <= max_donated_bytes &&
            known_surrounds.emplace(outer.symbol, surround).second) {
          surrounds[outer.symbol].push_back(surround);
        }
      }
    }
    return specimen;
  }

  std::deque<Specimen> specimens;  // everything below points into these
  absl::flat_hash_map<std::string_view, const Specimen*> by_text;
  std::vector<std::vector<std::string_view>> phrases;
  std::vector<std::vector<Surround>> surrounds;
  absl::flat_hash_set<std::pair<Symbol, std::string_view>> known_phrases;
  absl::flat_hash_set<std::pair<Symbol, Surround>> known_surrounds;
  std::size_t bytes = 0;
};

// Adds a nonterminal for each terminal, through which the generator draws its characters.
Bnf with_terminal_rules(Bnf bnf) {
  for (std::size_t index = 0; index < bnf.terminals.size(); ++index) {
    bnf.productions.push_back(
        {static_cast<Symbol>(bnf.nonterminals.size()), {terminal_symbol(index)}});
    bnf.nonterminals.emplace_back();
  }
  return bnf;
}

}  // namespace

class Mutator::Engine {
 public:
  Engine(const Grammar& grammar, std::uint64_t seed)
      : parser_(trim(to_bnf(grammar))),
        productions_(productions_by_head(parser_.bnf())),
        generator_(with_terminal_rules(parser_.bnf()), seed),
        random_(~seed),
        collection_(productions_.size()) {
    if (!generator_.min_bytes(start_symbol)) {
      throw InputError("the grammar has no sentence; give each rule an alternative that ends");
    }
  }

  // The specimen of a sentence, otherwise null. A fuzzer asks about one input many times in a row.
  const Specimen* find(std::string_view input) {
    if (latest_input_ != input) {
      const auto known = collection_.by_text.find(input);
      latest_ = known != collection_.by_text.end() ? known->second : parse(input);
      latest_input_ = input;
    }
    return latest_;
  }

  std::optional<std::string_view> mutate(std::string_view input, std::size_t max_bytes) {
    const Specimen* base = find(input);
    if (base == nullptr && !collection_.specimens.empty()) {
      base = &random_.pick(collection_.specimens);
    }
    constexpr int attempts = 8;
    for (int attempt = 0; base != nullptr && attempt < attempts; ++attempt) {
      edit(*base);
      if (!std::exchange(is_oversized_, false) && out_.size() <= max_bytes && out_ != base->text) {
        return out_;
      }
    }
    out_.clear();
    if (!generator_.append(start_symbol, max_bytes, out_)) {
      return std::nullopt;
    }
    return out_;
  }

  std::size_t begin_trim(std::string_view input) {
    offers_left_ = begin_trim_round(input) ? Trimmer::max_cuts : 0;
    return offers_left_;
  }

  // One cut can open the way for others, so rounds follow one another while they gain anything.
  std::optional<std::string_view> next_trim() {
    if (offers_left_ > 0 && !trimmer_->has_cuts() && trimmer_->has_shrunk()) {
      offers_left_ = begin_trim_round(std::string(trimmer_->text())) ? offers_left_ : 0;
    }
    if (offers_left_ == 0) {
      trimmer_.reset();
      return std::nullopt;
    }
    --offers_left_;
    return trimmer_->next();
  }

  void keep_trim() {
    if (trimmer_) {
      trimmer_->keep();
    }
  }

 private:
  // A node to replace. With `inner`, that phrase takes its place.
  struct Site {
    const DerivationNode* node = nullptr;
    const DerivationNode* inner = nullptr;
  };

  bool begin_trim_round(std::string_view input) {
    trimmer_.reset();
    const Specimen* specimen = find(input);
    return specimen != nullptr && trimmer_.emplace(*specimen, generator_).has_cuts();
  }

  // An ambiguous grammar can make a parse take minutes, which must neither stall nor end a
  // campaign.
  const Specimen* parse(std::string_view input) {
    const std::size_t hash = std::hash<std::string_view>{}(input);
    if (input.size() > limits::mutator_input_bytes || given_up_.contains(hash)) {
      return nullptr;
    }
    const std::clock_t deadline = std::clock() + limits::mutator_parse_seconds * CLOCKS_PER_SEC;
    const auto is_late = [deadline] { return std::clock() > deadline; };
    ParseResult result;
    try {
      result = parser_.parse(input, {.derivation = true, .interrupted = is_late});
    } catch (const Stopped&) {
      given_up_.insert(hash);
    } catch (const InputError&) {
      given_up_.insert(hash);
    }
    if (!result.accepted) {
      return nullptr;
    }
    if (collection_.bytes > limits::mutator_corpus_bytes) {
      collection_ = Collection(productions_.size());
    }
    return &collection_.add(input, std::move(result.derivation));
  }

  Site pick_site(const Specimen& base) {
    if (!base.nesting_groups.empty() && random_.below(8) == 0) {
      const Nesting& nesting = random_.pick(random_.pick(base.nesting_groups));
      return {&base.nodes[nesting.outer], &base.nodes[nesting.inner]};
    }
    return {&base.nodes[random_.pick(random_.pick(base.node_groups))]};
  }

  void edit(const Specimen& base) {
    constexpr std::array<std::size_t, 8> site_counts{1, 1, 1, 1, 2, 2, 3, 4};
    std::array<Site, site_counts.back()> storage;
    // In a very short text, further sites would mostly overlap the first.
    constexpr std::size_t min_bytes_for_several = 32;
    const std::span sites(storage.data(),
                          base.text.size() < min_bytes_for_several ? 1 : random_.pick(site_counts));
    for (auto end = sites.begin(); end != sites.end(); ++end) {
      *end = pick_site(base);
      // Nodes are stored in the order of the text.
      std::rotate(std::ranges::upper_bound(sites.begin(), end, end->node, {}, &Site::node), end,
                  end + 1);
    }
    out_.clear();
    std::uint32_t copied = 0;
    const DerivationNode* next_free = base.nodes.data();
    for (const auto& [node, inner] : sites) {
      if (node < next_free) {
        continue;
      }
      out_ += base.slice(copied, node->begin);
      if (inner != nullptr) {
        out_ += base.slice(inner->begin, inner->end);
      } else {
        replace(node->symbol, base.slice(node->begin, node->end));
      }
      copied = node->end;
      next_free = node + node->size;
    }
    out_.append(base.text, copied);
  }

  void replace(Symbol symbol, std::string_view old_phrase) {
    const std::uint64_t kind = random_.below(4);
    if (kind == 0 && !collection_.surrounds[symbol].empty()) {
      append_surrounded(symbol, old_phrase);
    } else if (kind <= 1) {
      append_rederived(symbol, old_phrase);
    } else {
      append_any(symbol);
    }
  }

  // Inserts into a list, or nests deeper; now and then by a lot.
  void append_surrounded(Symbol symbol, std::string_view phrase) {
    const auto& [before, after] = random_.pick(collection_.surrounds[symbol]);
    const std::size_t copies = random_.below(16) == 0 ? std::size_t{2} << random_.below(8) : 1;
    for (std::size_t copy = 0; copy < copies; ++copy) {
      out_ += before;
    }
    out_ += phrase;
    for (std::size_t copy = 0; copy < copies; ++copy) {
      out_ += after;
    }
  }

  // Takes any production. If that is recursive, the old phrase stays inside it.
  void append_rederived(Symbol symbol, std::string_view phrase) {
    bool is_kept = false;
    for (const Symbol part : parser_.bnf().productions[random_.pick(productions_[symbol])].body) {
      if (is_terminal(part)) {
        append_fresh(static_cast<Symbol>(productions_.size() + terminal_index(part)));
      } else if (part == symbol && !std::exchange(is_kept, true)) {
        out_ += phrase;
      } else {
        append_any(part);
      }
    }
  }

  void append_any(Symbol symbol) {
    if (!collection_.phrases[symbol].empty() && random_.below(2) == 0) {
      out_ += random_.pick(collection_.phrases[symbol]);
    } else {
      append_fresh(symbol);
    }
  }

  void append_fresh(Symbol symbol) {
    const std::size_t min_bytes = *generator_.min_bytes(symbol);
    if (min_bytes > limits::mutator_input_bytes) {
      is_oversized_ = true;
      return;
    }
    generator_.append(symbol, min_bytes + (std::size_t{4} << random_.below(5)), out_);
  }

  Parser parser_;
  std::vector<std::vector<ProductionId>> productions_;
  Generator generator_;
  Random random_;
  Collection collection_;
  absl::flat_hash_set<std::size_t> given_up_;  // hashes of the inputs too costly to parse
  std::optional<std::string> latest_input_;
  const Specimen* latest_ = nullptr;
  std::optional<Trimmer> trimmer_;
  std::size_t offers_left_ = 0;
  std::string out_;
  bool is_oversized_ = false;  // out_ lacks a phrase that was too long to write
};

Mutator::Mutator(const Grammar& grammar, std::uint64_t seed)
    : engine_(std::make_unique<Engine>(grammar, seed)) {}
Mutator::Mutator(Mutator&&) noexcept = default;
Mutator& Mutator::operator=(Mutator&&) noexcept = default;
Mutator::~Mutator() = default;

bool Mutator::add(std::string_view input) { return engine_->find(input) != nullptr; }

std::optional<std::string_view> Mutator::mutate(std::string_view input, std::size_t max_bytes) {
  return engine_->mutate(input, max_bytes);
}

std::size_t Mutator::begin_trim(std::string_view input) { return engine_->begin_trim(input); }

std::optional<std::string_view> Mutator::next_trim() { return engine_->next_trim(); }

void Mutator::keep_trim() { engine_->keep_trim(); }

}  // namespace gramlearn
