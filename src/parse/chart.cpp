#include "parse/chart.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "gramlearn/budget.hpp"
#include "gramlearn/limits.hpp"

namespace gramlearn::earley {
namespace {

// equal_range on a list sorted by `key`. Nearly all lists are short, where a scan is quicker.
template <typename Entry>
std::span<const Entry> entries_for(Symbol symbol, std::span<const Entry> list,
                                   Symbol Entry::* key) {
  constexpr std::size_t short_list = 8;
  auto begin =
      list.size() <= short_list ? list.begin() : std::ranges::lower_bound(list, symbol, {}, key);
  while (begin != list.end() && (*begin).*key < symbol) {
    ++begin;
  }
  auto end = begin;
  while (end != list.end() && (*end).*key == symbol) {
    ++end;
  }
  return {begin, end};
}

}  // namespace

Chart::Chart(const Bnf& bnf, const DottedRules& rules)
    : bnf_(bnf), rules_(rules), predictions_(rules), seen_(rules.dots.size()) {}

void Chart::begin(Symbol start, std::size_t max_length, bool traced,
                  const std::function<bool()>& interrupted) {
  constexpr std::size_t max_cache_bytes = 64 * limits::mebibyte;
  if (predictions_.bytes() > max_cache_bytes) {
    predictions_.clear();
  }
  start_ = start;
  interrupted_ = &interrupted;
  traces_.reset(traced);
  sets_.clear();
  sets_.reserve(max_length + 1);
  waiters_.clear();
  waiters_.reserve(max_length);
  waiter_traces_.clear();
  seeds_.clear();
}

std::size_t Chart::bytes() const {
  return sets_.size() * sizeof(Set) + waiters_.size() * sizeof(Waiter) +
         waiter_traces_.size() * sizeof(Traces::Id) + traces_.bytes() + predictions_.bytes();
}

// Polls by work and not by characters, since one set of an ambiguous grammar can take seconds.
inline void Chart::spend(std::size_t steps) {
  constexpr std::size_t steps_per_poll = 1U << 14U;
  unpolled_steps_ += steps;
  if (unpolled_steps_ >= steps_per_poll) [[unlikely]] {
    unpolled_steps_ = 0;
    stop_if(*interrupted_);
  }
}

inline Chart::Waiting Chart::waiting_for(Symbol callee, std::uint32_t set) const {
  const std::span kept(waiters_.data() + (set == 0 ? 0 : sets_[set - 1].waiters_end),
                       waiters_.data() + sets_[set].waiters_end);
  return {
      entries_for(callee, kept, &Waiter::callee),
      entries_for(callee, predictions_.calls(sets_[set].predictions), &Predictions::Item::symbol)};
}

inline Traces::Id Chart::trace_of(const Waiter& waiter) const {
  return traces_.enabled() ? waiter_traces_[&waiter - waiters_.data()] : Traces::nothing;
}

inline void Chart::add(DotId dot, std::uint32_t origin, Traces::Id left, Traces::Id right) {
  if (!allows(rules_.dots[dot].viable)) {
    return;
  }
  if (Seen& seen = seen_[dot]; seen.stamp != stamp_) {
    seen = {stamp_, origin};
  } else if (seen.origin == origin ||
             !also_seen_.insert(std::uint64_t{dot} << 32U | origin).second) {
    return;
  }
  items_.push_back({dot, origin, traces_.join(left, right)});
}

inline void Chart::call(Symbol callee, const Item& resumed) {
  if (allows(rules_.first[callee])) {
    calls_.push_back({callee, resumed});
  }
  if (rules_.nullable(callee)) {
    add(resumed.dot, resumed.origin, resumed.trace, Traces::empty);
  }
}

inline void Chart::complete(Symbol symbol, const Item& item) {
  const Waiting waiting = waiting_for(symbol, item.origin);
  spend(waiting.kept.size());
  for (const Waiter& waiter : waiting.kept) {
    add(waiter.dot, waiter.origin, trace_of(waiter), item.trace);
  }
  for (const Predictions::Item& predicted : waiting.predicted) {
    add(rules_.dots[predicted.dot].next, item.origin, Traces::step(predicted.dot), item.trace);
  }
}

// A chain of sole predicted waiters has no cycle: something outside must have called into it.
inline void Chart::skip_tail_calls(Item& item) {
  while (rules_.dots[item.dot].kind == Dot::Kind::complete) {
    const auto [kept, predicted] = waiting_for(rules_.dots[item.dot].symbol, item.origin);
    if (kept.size() + predicted.size() != 1) {
      return;
    }
    if (!kept.empty()) {
      item = {kept[0].dot, kept[0].origin, traces_.join(trace_of(kept[0]), item.trace)};
      return;
    }
    item.dot = rules_.dots[predicted[0].dot].next;
    item.trace = traces_.join(Traces::step(predicted[0].dot), item.trace);
  }
}

inline void Chart::keep_waiters() {
  for (Call& call : calls_) {
    skip_tail_calls(call.resumed);
  }
  if (calls_.size() > 1) {
    const auto key = [](const Call& call) {
      return std::tuple(call.callee, call.resumed.dot, call.resumed.origin);
    };
    std::ranges::sort(calls_, {}, key);
    calls_.erase(std::ranges::unique(calls_, {}, key).begin(), calls_.end());
  }
  Predictions::Id predicted = Predictions::none(next_);
  Symbol last_callee = -1;
  for (const auto& [callee, resumed] : calls_) {
    waiters_.push_back({callee, resumed.dot, resumed.origin});
    if (traces_.enabled()) {
      waiter_traces_.push_back(resumed.trace);
    }
    if (std::exchange(last_callee, callee) != callee) {
      predicted = predictions_.with(predicted, callee);
    }
  }
  predictions_.prepare(predicted);
  sets_.push_back({static_cast<std::uint32_t>(waiters_.size()), predicted});
}

void Chart::build_set(std::size_t bit) {
  next_ = bit;
  ++stamp_;
  if (!also_seen_.empty()) {
    also_seen_.erase(also_seen_.begin(), also_seen_.end());  // unlike clear, keeps the memory
  }
  items_.clear();
  scans_.clear();
  calls_.clear();
  accepted_.reset();
  if (sets_.empty()) {
    call(start_, {rules_.accept, 0, Traces::nothing});
  }
  for (const Item& seed : seeds_) {
    add(seed.dot, seed.origin, seed.trace, Traces::nothing);
  }
  for (std::size_t done = 0; done < items_.size(); ++done) {
    const Item item = items_[done];
    const Dot& dot = rules_.dots[item.dot];
    if (dot.kind == Dot::Kind::complete) {
      complete(dot.symbol, item);
    } else if (dot.kind == Dot::Kind::call) {
      call(dot.symbol, {dot.next, item.origin, item.trace});
    } else if (dot.kind == Dot::Kind::scan) {
      scans_.push_back(item);
    } else {
      accepted_ = item.trace;
    }
  }
  keep_waiters();
  spend(1 + items_.size() + predictions_.scans(sets_.back().predictions).size());
}

bool Chart::advance(char32_t code) {
  const std::size_t bit = lookahead_bit(code);
  const auto here = static_cast<std::uint32_t>(sets_.size());
  const std::size_t old_waiters = waiters_.size();
  build_set(bit);

  // Any bit but 0 stands for one character, so the lookahead has done the matching already.
  items_.clear();
  const auto scan = [&](const Item& item) {
    const Dot& dot = rules_.dots[item.dot];
    if (bit != 0 || bnf_.terminals[terminal_index(dot.symbol)].contains(code)) {
      items_.push_back({dot.next, item.origin, item.trace});
    }
  };
  for (const Item& item : scans_) {
    scan(item);
  }
  for (const Predictions::Item& predicted : predictions_.scans(sets_.back().predictions)) {
    scan({predicted.dot, here, Traces::step(predicted.dot)});
  }
  if (items_.empty()) {
    sets_.pop_back();
    waiters_.resize(old_waiters);
    waiter_traces_.resize(std::min(old_waiters, waiter_traces_.size()));
    return false;
  }
  seeds_.swap(items_);
  return true;
}

Chart::Ending Chart::end() {
  build_set(Predictions::any_bit);
  Ending ending{.accepted = accepted_};
  for (const Item& item : scans_) {
    ending.expected.push_back(rules_.dots[item.dot].symbol);
  }
  for (const Predictions::Item& predicted : predictions_.scans(sets_.back().predictions)) {
    ending.expected.push_back(predicted.symbol);
  }
  return ending;
}

}  // namespace gramlearn::earley
