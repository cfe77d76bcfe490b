#include "learn/lex/refusals.hpp"

#include "gramlearn/text.hpp"
#include "learn/ask/locator.hpp"
#include "learn/lex/wording.hpp"
#include "learn/model/sentence.hpp"

namespace gramlearn::learning {
namespace {

constexpr int settled = 3;

}  // namespace

void Refusals::add_sequel(const Text& input) {
  constexpr std::size_t kept = 3;
  if (has(sequels_, input)) return;
  sequels_.insert(std::ranges::upper_bound(sequels_, input.size(), {}, &Text::size), input);
  if (sequels_.size() > kept) sequels_.pop_back();
}

int Refusals::weigh(const Text& input, const std::string& message) {
  const auto reply_after = [&](const Text& more) {
    const Text longer = join(input, U"\n", more, U"\n");
    return questioner_.answers({&longer, 1}).front().message;
  };
  // A parser that recovers adds to its message.
  const auto repeats = [&,
                        words = Wording(decode(message), input).words](const std::string& reply) {
    return std::ranges::starts_with(Wording(decode(reply), input).words, words);
  };
  if (repeats(reply_after(spoiler_))) return -settled;
  const auto keeps = [&](const Text& sequel) {
    const std::string reply = reply_after(sequel);
    return repeats(reply) && first_line(reply) == first_line(message);
  };
  return std::ranges::any_of(sequels_, keeps) ? 1 : -1;
}

void Refusals::note(const Text& input, const std::string& message) {
  if (message.empty()) return;
  int& lead = leads_[Wording(decode(message), input).key()];
  const int weight = std::abs(lead) < settled ? weigh(input, message) : lead;
  if (std::abs(lead) < settled) lead += weight;
  if (weight > 0) checked_.insert(key_of(input));
}

bool Refusals::is_checked(const Text& input) const { return checked_.contains(key_of(input)); }

}  // namespace gramlearn::learning
