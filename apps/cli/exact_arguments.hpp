#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "command.hpp"
#include "gramlearn/exact.hpp"
#include "learn_arguments.hpp"

namespace gramlearn::cli {

// The options of `learn` for Angluin's and Yokomori's learners and their teachers.
struct ExactArguments {
  std::optional<std::string> algorithm;
  bool as_published = false;
  bool no_pruning = false;
  bool trace = false;
  std::optional<std::uint64_t> k;
  bool one_nonterminal = false;
  bool all_empty_holes = false;
  bool full_equivalence = false;
  bool no_letter_helpers = false;
  std::optional<std::string> dovetail;
  std::uint64_t max_equivalence_queries = ExactOptions().max_equivalence_queries;
  std::optional<std::uint64_t> max_positive_steps;
  std::uint64_t max_rules = ExactOptions().max_rules;
  std::uint64_t max_contexts = ExactOptions().max_contexts;

  std::optional<std::string> teacher;
  bool tokens = false;
  std::optional<std::uint64_t> max_length;
  std::optional<std::uint64_t> max_work;
  std::optional<std::uint64_t> samples;

  std::optional<double> epsilon;
  std::optional<double> delta;
  std::vector<std::string> contexts;
  std::vector<std::string> commands;

  bool ask = false;
  std::optional<std::string> alphabet;
  std::vector<std::string> nonterminals;

  bool operator==(const ExactArguments&) const = default;

  void declare(std::vector<Option>& options);
  [[nodiscard]] bool given() const { return *this != ExactArguments(); }
  // Throws InputError for options that do not go together.
  void check(const LearnArguments& common) const;
  [[nodiscard]] ExactOptions exact_options() const;
};

Status learn_from_teacher(const LearnArguments& common, const ExactArguments& exact);

}  // namespace gramlearn::cli
