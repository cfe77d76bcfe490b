#include "gramlearn/stats.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "formats/byte_order_mark.hpp"
#include "gramlearn/files.hpp"
#include "gramlearn/text.hpp"

namespace gramlearn {
namespace {

using Json = nlohmann::ordered_json;

constexpr int stats_format = 1;
constexpr std::array<std::string_view, 4> stop_names{"finished", "query_budget", "time_budget",
                                                     "interrupted"};

// A JSON string must be valid UTF-8, so other inputs are lists of bytes.
Json bytes_to_json(const std::string& bytes) {
  if (std::ranges::none_of(decode(bytes), is_raw_byte)) {
    return bytes;
  }
  return std::vector<unsigned char>(bytes.begin(), bytes.end());
}

std::string bytes_from_json(const Json& json) {
  if (!json.is_array()) {
    return json.get<std::string>();
  }
  std::string bytes;
  for (const Json& byte : json) {
    if (!byte.is_number_unsigned() || byte.get<std::uint64_t>() > 0xFF) {
      throw InputError("an input holds a value that is not a byte");
    }
    bytes += static_cast<char>(byte.get<int>());
  }
  return bytes;
}

Json optional_to_json(std::optional<double> value) { return value ? Json(*value) : Json(); }

template <typename Item, typename Convert>
Json list_to_json(const std::vector<Item>& items, const Convert& convert) {
  Json list = Json::array();
  for (const Item& item : items) {
    list.push_back(convert(item));
  }
  return list;
}

// As many as fit in a quarter of what load_stats takes.
Json inputs_to_json(const std::vector<std::string>& inputs) {
  constexpr std::size_t widest_byte = 11;  // an indented line of a list of bytes
  std::size_t room = limits::corpus_bytes / 4 / widest_byte;
  Json list = Json::array();
  for (const std::string& input : inputs) {
    if (input.size() + 2 <= room) {
      room -= input.size() + 2;
      list.push_back(bytes_to_json(input));
    }
  }
  return list;
}

// Members may be missing or null, which leaves the defaults.
template <typename Value>
void read_member(const Json& object, const char* name, Value& target) {
  if (const auto found = object.find(name); found != object.end() && !found->is_null()) {
    if (std::is_unsigned_v<Value> && !found->is_number_unsigned()) {
      throw InputError(fmt::format("\"{}\" is not a count", name));
    }
    target = found->template get<Value>();
  }
}

void read_member(const Json& object, const char* name, std::optional<double>& target) {
  if (const auto found = object.find(name); found != object.end() && !found->is_null()) {
    target = found->get<double>();
  }
}

template <typename Read>
void read_list(const Json& object, const char* name, const Read& read) {
  if (const auto found = object.find(name); found != object.end()) {
    std::ranges::for_each(found->get_ref<const Json::array_t&>(), read);
  }
}

Json common_members(std::uint64_t queries, std::uint64_t executions, double seconds,
                    StopReason stop, std::size_t rules,
                    const std::vector<std::string>& fingerprints) {
  return {{"format", stats_format},      {"queries", queries},    {"executions", executions},
          {"seconds", seconds},          {"stop", name_of(stop)}, {"rules", rules},
          {"fingerprints", fingerprints}};
}

std::string dump_stats(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

void read_lists(const Json& json, RunStats& stats) {
  LearnStats& run = stats.learning;
  read_list(json, "rejected_seeds", [&](const Json& seed) {
    read_member(seed, "index", run.rejected_seeds.emplace_back());
    stats.rejected_seed_names.push_back(bytes_from_json(seed.at("name")));
    stats.rejected_seed_messages.push_back(bytes_from_json(seed.value("message", Json(""))));
  });
  read_list(json, "timeouts",
            [&](const Json& input) { run.timeouts.push_back(bytes_from_json(input)); });
  read_list(json, "crashes",
            [&](const Json& input) { run.crashes.push_back(bytes_from_json(input)); });
  read_list(json, "constraints", [&](const Json& item) {
    run.constraints.push_back({bytes_from_json(item.at("description")),
                               bytes_from_json(item.at("accepted")),
                               bytes_from_json(item.at("rejected"))});
  });
  read_list(json, "phases", [&](const Json& item) {
    PhaseCost& cost = run.phases.emplace_back();
    read_member(item, "phase", cost.phase);
    read_member(item, "queries", cost.queries);
  });
  read_list(json, "curve", [&](const Json& item) {
    Progress& point = run.curve.emplace_back();
    read_member(item, "phase", point.phase);
    read_member(item, "queries", point.queries);
    read_member(item, "seconds", point.seconds);
    read_member(item, "alternatives", point.alternatives);
    read_member(item, "precision", point.precision);
  });
}

RunStats stats_from_json(const Json& json) {
  if (!json.contains("queries")) {
    throw InputError("\"queries\" is missing");
  }
  std::uint64_t format = stats_format;
  read_member(json, "format", format);
  if (format != stats_format) {
    throw InputError(fmt::format("format {} comes from a later release", format));
  }
  RunStats stats;
  read_member(json, "queries", stats.learning.queries);
  read_member(json, "executions", stats.executions);
  read_member(json, "seconds", stats.learning.seconds);
  read_member(json, "rules", stats.rules);
  read_member(json, "driver", stats.driver);
  read_member(json, "precision", stats.learning.precision);
  read_member(json, "precision_samples", stats.learning.precision_samples);
  read_member(json, "recall", stats.learning.recall);
  read_member(json, "recall_seeds", stats.learning.recall_seeds);
  read_member(json, "position_cue", stats.learning.position_cue);
  read_member(json, "warnings", stats.learning.warnings);
  read_member(json, "fingerprints", stats.fingerprints);
  std::string stop(stop_names[0]);
  read_member(json, "stop", stop);
  const auto* const found = std::ranges::find(stop_names, stop);
  if (found == stop_names.end()) {
    throw InputError(quote(stop) + " is not a reason to stop");
  }
  stats.learning.stop = static_cast<StopReason>(found - stop_names.begin());
  read_lists(json, stats);
  return stats;
}

// The library copies nested values recursively, so depth must be bounded while parsing.
bool refuse_deep_nesting(int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
  constexpr int max_depth = 16;
  if (depth > max_depth) {
    throw InputError("it is nested too deeply");
  }
  return true;
}

}  // namespace

std::string_view name_of(StopReason reason) {
  return stop_names.at(static_cast<std::size_t>(reason));
}

std::string write_stats(const RunStats& stats) {
  const LearnStats& run = stats.learning;
  Json json = common_members(run.queries, stats.executions, run.seconds, run.stop, stats.rules,
                             stats.fingerprints);
  json["driver"] = stats.driver;
  json["precision"] = optional_to_json(run.precision);
  json["precision_samples"] = run.precision_samples;
  json["recall"] = optional_to_json(run.recall);
  json["recall_seeds"] = run.recall_seeds;
  json["position_cue"] = run.position_cue;
  json["warnings"] = run.warnings;
  json["rejected_seeds"] = Json::array();
  for (std::size_t n = 0; n < run.rejected_seeds.size(); ++n) {
    const auto& names = stats.rejected_seed_names;
    const auto& said = stats.rejected_seed_messages;
    json["rejected_seeds"].push_back({{"index", run.rejected_seeds[n]},
                                      {"name", bytes_to_json(n < names.size() ? names[n] : "")}});
    if (n < said.size() && !said[n].empty()) {
      json["rejected_seeds"].back()["message"] = bytes_to_json(said[n]);
    }
  }
  json["timeouts"] = inputs_to_json(run.timeouts);
  json["crashes"] = inputs_to_json(run.crashes);
  json["omitted_inputs"] =
      run.timeouts.size() + run.crashes.size() - json["timeouts"].size() - json["crashes"].size();
  json["constraints"] = list_to_json(run.constraints, [](const Constraint& constraint) -> Json {
    return {{"description", bytes_to_json(constraint.description)},
            {"accepted", bytes_to_json(constraint.accepted)},
            {"rejected", bytes_to_json(constraint.rejected)}};
  });
  json["phases"] = list_to_json(run.phases, [](const PhaseCost& cost) -> Json {
    return {{"phase", cost.phase}, {"queries", cost.queries}};
  });
  json["curve"] = list_to_json(run.curve, [](const Progress& point) -> Json {
    return {{"phase", point.phase},
            {"queries", point.queries},
            {"seconds", point.seconds},
            {"alternatives", point.alternatives},
            {"precision", optional_to_json(point.precision)}};
  });
  return dump_stats(json);
}

std::string write_stats(const ExactlyLearned& learned, std::uint64_t executions) {
  const ExactStats& run = learned.stats;
  Json json = common_members(run.queries, executions, run.seconds, run.stop,
                             learned.grammar.rules.size(), fingerprints_of(learned.grammar));
  json["algorithm"] = learned.learner.algorithm == Algorithm::angluin ? "angluin" : "yokomori";
  json["equivalence_queries"] = run.equivalence_queries;
  json["pruning_queries"] = run.pruning_queries;
  json["positive_counterexamples"] = run.positive_counterexamples;
  json["negative_counterexamples"] = run.negative_counterexamples;
  json["positive_steps"] = run.positive_steps;
  json["negative_steps"] = run.negative_steps;
  json["contexts"] = run.contexts;
  json["longest_counterexample"] = run.longest_counterexample;
  json["explanation"] = learned.explanation;
  return dump_stats(json);
}

RunStats read_stats(std::string_view text, std::string_view source) {
  constexpr std::string_view remedy = "give a file written by gramlearn learn --stats";
  text = without_byte_order_mark(text, source);
  std::string cause;
  try {
    return stats_from_json(Json::parse(text, refuse_deep_nesting));
  } catch (const Json::parse_error& error) {
    const std::size_t offset = std::min(std::max<std::size_t>(error.byte, 1) - 1, text.size());
    throw InputError(located(source, text, offset, fmt::format("this is not JSON; {}", remedy)));
  } catch (const Json::exception& error) {
    cause = error.what();
    cause.erase(0, cause.find(' ') + 1);  // the library's tag for the kind of error
  } catch (const InputError& error) {
    cause = error.what();
  }
  throw InputError(fmt::format("{}: cannot read the statistics: {}; {}", source, cause, remedy));
}

RunStats load_stats(const std::filesystem::path& path) {
  return read_stats(read_file(path, limits::corpus_bytes), path.string());
}

}  // namespace gramlearn
