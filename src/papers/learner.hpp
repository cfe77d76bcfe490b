#pragma once

#include <memory>

#include "gramlearn/exact.hpp"
#include "papers/session.hpp"
#include "teacher/plain_grammar.hpp"

namespace gramlearn::exact {

// A learner starts, shows its hypothesis and takes a counterexample; learn_exactly owns the loop.
class Learner {
 public:
  Learner() = default;
  Learner(const Learner&) = delete;
  Learner& operator=(const Learner&) = delete;
  Learner(Learner&&) = delete;
  Learner& operator=(Learner&&) = delete;
  virtual ~Learner() = default;

  virtual PlainGrammar hypothesis() = 0;
  virtual void refine(const Counterexample& counterexample) = 0;
  // Tests an accepted hypothesis further by membership queries. False if that changed it.
  virtual bool confirm() { return true; }
};

// What Angluin's learner knows in advance.
struct Signature {
  std::vector<std::string> nonterminals;
  std::size_t k = 0;
  bool all_empty_holes = false;
};

std::unique_ptr<Learner> start_angluin(Session& session, Signature signature);
std::unique_ptr<Learner> start_published_angluin(Session& session, Signature signature);
std::unique_ptr<Learner> start_yokomori(Session& session, bool letter_helpers);
std::unique_ptr<Learner> start_published_yokomori(Session& session);

}  // namespace gramlearn::exact
