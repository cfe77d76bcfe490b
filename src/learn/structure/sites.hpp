#pragma once

#include <vector>

#include "learn/structure/study.hpp"

namespace gramlearn::learning {

struct Phrase {
  Sentence text;
  StateId via;  // the target of the edge that the phrase was made to pass through
};

// A place where a nonterminal might stand: between a state and one way of finishing from it.
struct Site {
  StateId state;
  Sentence anchor;  // its shortest phrase; empty where the phrases are optional
  Sentence tail;
  std::vector<Phrase> phrases;
  // These fit too, but only by running on through what follows the site.
  std::vector<Sentence> leaks;
};

// The site from `state` to the shortest way out of `after`, without its anchor. Its phrases are the
// shortest through each nearby edge that rejoin the tail, without passing the state again.
Site site_between(const Study& study, StateId state, StateId after);

// The sites along the first few edges of each state's shortest way out.
std::vector<Site> all_sites(const Study& study);

// The site's place in a whole sentence.
Context context_of(const Study& study, const Site& site);

}  // namespace gramlearn::learning
