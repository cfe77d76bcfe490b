// The hooks of an AFL++ custom mutator, over gramlearn::Mutator. docs/fuzzing.md shows how to use
// it.

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <exception>
#include <string>
#include <string_view>

#include "gramlearn/errors.hpp"
#include "gramlearn/files.hpp"
#include "gramlearn/formats.hpp"
#include "gramlearn/mutator.hpp"
#include "gramlearn/text.hpp"

namespace {

using gramlearn::InputError;

struct Campaign {
  gramlearn::Mutator mutator;
  std::size_t max_bytes;
  std::string result;  // AFL++ may write to it
  std::string offer;
  std::int32_t offers_made = 0;
  std::int32_t max_offers = 0;
};

Campaign& campaign_of(void* data) { return *static_cast<Campaign*>(data); }

std::string_view bytes_of(const std::uint8_t* buffer, std::size_t size) {
  return {reinterpret_cast<const char*>(buffer), size};
}

std::size_t hand_over(std::string& bytes, std::uint8_t** out) {
  *out = reinterpret_cast<std::uint8_t*>(bytes.data());
  return bytes.size();
}

gramlearn::Grammar grammar_from_environment() {
  const char* path = std::getenv("GRAMLEARN_GRAMMAR");
  if (path == nullptr || *path == '\0') {
    throw InputError("GRAMLEARN_GRAMMAR is not set; set it to the path of a grammar file");
  }
  return gramlearn::load_grammar(path);
}

std::size_t max_bytes_from_environment() {
  const char* setting = std::getenv("GRAMLEARN_MAX_BYTES");
  const std::string_view digits = setting == nullptr ? "4096" : setting;
  std::size_t value = 0;
  const auto [stop, error] = std::from_chars(digits.begin(), digits.end(), value);
  if (error != std::errc{} || stop != digits.end() || value == 0) {
    throw InputError(fmt::format("GRAMLEARN_MAX_BYTES is {}; set it to a positive whole number",
                                 gramlearn::quote(digits)));
  }
  return value;
}

// Returns the index of the next step, which ends the trimming once it is max_offers.
std::int32_t prepare_offer(Campaign& campaign) {
  const auto offer = campaign.mutator.next_trim();
  campaign.offer = offer.value_or("");
  return offer ? campaign.offers_made++ : campaign.max_offers;
}

}  // namespace

extern "C" {

// AFL++ does not check the result, so a failure has to end the process here.
void* afl_custom_init(void* /*afl*/, unsigned int seed) {
  try {
    return new Campaign{gramlearn::Mutator(grammar_from_environment(), seed),
                        max_bytes_from_environment()};
  } catch (const std::exception& error) {
    fmt::print(stderr, "gramlearn: {}\n", error.what());
    std::exit(2);
  }
}

void afl_custom_deinit(void* data) { delete &campaign_of(data); }

// Puts the phrases of all seeds on hand from the start. Finds wait until they have been trimmed.
std::uint8_t afl_custom_queue_new_entry(void* data, const char* path, const char* parent) {
  try {
    if (parent == nullptr) {
      campaign_of(data).mutator.add(gramlearn::read_file(path));
    }
  } catch (const InputError& error) {
    fmt::print(stderr, "gramlearn: {}\n", error.what());
  }
  return 0;  // the file is unchanged
}

std::size_t afl_custom_fuzz(void* data, std::uint8_t* buffer, std::size_t size, std::uint8_t** out,
                            std::uint8_t* /*other*/, std::size_t /*other_size*/,
                            std::size_t max_size) {
  Campaign& campaign = campaign_of(data);
  const std::size_t max_bytes = std::min(max_size, std::max(campaign.max_bytes, size));
  campaign.result = campaign.mutator.mutate(bytes_of(buffer, size), max_bytes).value_or("");
  return hand_over(campaign.result, out);
}

const char* afl_custom_describe(void* /*data*/, std::size_t /*max_length*/) { return "gramlearn"; }

std::int32_t afl_custom_init_trim(void* data, std::uint8_t* buffer, std::size_t size) {
  Campaign& campaign = campaign_of(data);
  campaign.offers_made = 0;
  campaign.max_offers =
      static_cast<std::int32_t>(campaign.mutator.begin_trim(bytes_of(buffer, size)));
  prepare_offer(campaign);
  return campaign.max_offers;
}

std::size_t afl_custom_trim(void* data, std::uint8_t** out) {
  return hand_over(campaign_of(data).offer, out);
}

std::int32_t afl_custom_post_trim(void* data, std::uint8_t success) {
  if (success != 0) {
    campaign_of(data).mutator.keep_trim();
  }
  return prepare_offer(campaign_of(data));
}

}  // extern "C"
