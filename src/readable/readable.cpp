#include "gramlearn/readable.hpp"

#include "readable/steps.hpp"

namespace gramlearn {

Grammar make_readable(const Grammar& grammar) {
  readable::Draft draft = readable::load_draft(grammar);
  share_alternatives(draft);
  eliminate_states(draft);
  polish(draft);
  extract_phrases(draft);
  inline_leftovers(draft);
  split_long_rules(draft);
  return finish_draft(draft);
}

}  // namespace gramlearn
