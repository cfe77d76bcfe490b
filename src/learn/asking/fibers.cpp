#include "learn/asking/fibers.hpp"

#include <sys/mman.h>
#include <ucontext.h>

#include <algorithm>
#include <cstdint>
#include <exception>
#include <new>
#include <utility>
#include <vector>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/common_interface_defs.h>
#endif

namespace gramlearn::learning {
namespace {

constexpr std::size_t stack_bytes = std::size_t{8} << 20U;  // address space; touched on demand
constexpr std::size_t guard_bytes = std::size_t{64} << 10U;

// A stack, and the place in it where its code stopped.
class Fiber {
 public:
  Fiber()
      : stack_(mmap(nullptr, stack_bytes, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0)) {
    if (stack_ == MAP_FAILED) throw std::bad_alloc();
    mprotect(stack_, guard_bytes, PROT_NONE);
    getcontext(&own_);
    own_.uc_stack = {.ss_sp = stack_, .ss_flags = 0, .ss_size = stack_bytes};
    const auto self = reinterpret_cast<std::uintptr_t>(this);
    makecontext(&own_, reinterpret_cast<void (*)()>(&enter), 2, static_cast<unsigned>(self >> 32U),
                static_cast<unsigned>(self));
  }
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  ~Fiber() { munmap(stack_, stack_bytes); }

  // `work` must not throw.
  void assign(std::function<void()> work) { work_ = std::move(work); }
  [[nodiscard]] bool busy() const { return work_ != nullptr; }

  void resume() { jump(caller_, own_, stack_, stack_bytes); }
  void suspend() { jump(own_, caller_, caller_stack_, caller_bytes_); }

 private:
  static void enter(unsigned high, unsigned low) {
    auto* self = reinterpret_cast<Fiber*>(std::uintptr_t{high} << 32U | low);
    self->arrive(nullptr, true);
    while (true) {
      self->work_();
      self->work_ = nullptr;
      self->suspend();
    }
  }

  void jump(ucontext_t& from, ucontext_t& to, [[maybe_unused]] const void* stack,
            [[maybe_unused]] std::size_t bytes) {
    void* sanitizer_frames = nullptr;
#ifdef __SANITIZE_ADDRESS__
    __sanitizer_start_switch_fiber(&sanitizer_frames, stack, bytes);
#endif
    swapcontext(&from, &to);
    arrive(sanitizer_frames, &from == &own_);
  }

  void arrive([[maybe_unused]] void* sanitizer_frames, [[maybe_unused]] bool inside) {
#ifdef __SANITIZE_ADDRESS__
    __sanitizer_finish_switch_fiber(sanitizer_frames, inside ? &caller_stack_ : nullptr,
                                    inside ? &caller_bytes_ : nullptr);
#endif
  }

  void* stack_;
  ucontext_t own_{};
  ucontext_t caller_{};
  const void* caller_stack_ = nullptr;
  std::size_t caller_bytes_ = 0;
  std::function<void()> work_;
};

}  // namespace

struct Fibers::State {
  std::function<void()> serve;
  std::vector<std::unique_ptr<Fiber>> idle;
  Fiber* current = nullptr;
  std::exception_ptr failure;  // of the latest `serve`, for every task that waited for it
};

Fibers::Fibers(std::function<void()> serve) : state_(new State{.serve = std::move(serve)}) {}

Fibers::~Fibers() = default;

void Fibers::wait() {
  if (state_->current != nullptr) {
    state_->current->suspend();
  } else {
    try {
      state_->failure = nullptr;
      state_->serve();
    } catch (...) {
      state_->failure = std::current_exception();
    }
  }
  if (state_->failure) std::rethrow_exception(state_->failure);
}

void Fibers::run(std::size_t count, std::size_t width,
                 const std::function<void(std::size_t)>& task) {
  std::size_t next = 0;
  std::exception_ptr failure;
  const auto guarded = [&](const auto& action) {
    try {
      action();
    } catch (...) {
      if (!failure) failure = std::current_exception();
    }
  };
  std::vector<std::unique_ptr<Fiber>> running;
  const auto step = [&](Fiber& fiber) {
    Fiber* const outer = std::exchange(state_->current, &fiber);
    fiber.resume();
    state_->current = outer;
  };
  // Each fiber takes tasks until none is left, so a task that never waits costs no switch.
  while (running.size() < width && next < count && !failure) {
    if (state_->idle.empty()) guarded([&] { state_->idle.push_back(std::make_unique<Fiber>()); });
    if (failure) break;
    running.push_back(std::move(state_->idle.back()));
    state_->idle.pop_back();
    running.back()->assign([&] {
      while (next < count && !failure) guarded([&] { task(next++); });
    });
    step(*running.back());
  }
  while (std::ranges::any_of(running, &Fiber::busy)) {
    guarded([&] { wait(); });
    for (const auto& fiber : running) {
      if (fiber->busy()) step(*fiber);
    }
  }
  for (auto& fiber : running) state_->idle.push_back(std::move(fiber));
  if (failure) std::rethrow_exception(failure);
}

}  // namespace gramlearn::learning
