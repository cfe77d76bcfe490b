#include "learn/present/trial.hpp"

#include "gramlearn/readable.hpp"
#include "gramlearn/score.hpp"
#include "gramlearn/text.hpp"

namespace gramlearn::learning {

Trial try_out(const Emitted& written, Questioner& questioner, Lexicon& lexicon, Study& study) {
  const std::size_t count = std::min<std::size_t>(200 + 2 * study.network.size(), 700);
  const auto interrupted = [&] {
    questioner.oracle().check_budget();
    return false;
  };
  const Sample sample =
      draw_sample(make_readable(written.grammar),
                  {.samples = count, .seed = study.random.next(), .interrupted = interrupted});
  std::vector<Text> texts;
  for (const auto* half : {&sample.random, &sample.steered}) {
    for (const std::string& text : *half) add_once(texts, decode(text));
  }
  const std::vector<bool> valid = questioner.accepts(texts);
  Trial trial{texts.size(), static_cast<std::size_t>(std::ranges::count(valid, false))};
  if (trial.failures == 0) return trial;
  trial.scanner = std::make_unique<Scanner>(written, study.network, lexicon, interrupted);
  // To find the cause of a hang would take many more of them.
  const auto hangs = [&](const Text& text) {
    return questioner.oracle().known(encode(text)) == Verdict::timeout;
  };
  for (std::size_t at = 0; at < texts.size(); ++at) {
    std::optional<Scanned> scanned = trial.scanner->scan(texts[at]);
    if (!scanned || hangs(texts[at])) continue;
    if (!valid[at] && !study.valid(scanned->sentence) && hangs(lexicon.write(scanned->sentence)))
      continue;
    (valid[at] ? trial.valid : trial.refused).push_back(scanned->sentence);
    if (!valid[at]) trial.faults.push_back(std::move(*scanned));
  }
  return trial;
}

void mend(const Trial& trial, Study& study, Pruner& pruner, Surface& surface) {
  std::vector<Sentence> refused;
  for (const Scanned& fault : trial.faults) {
    if (study.valid(fault.sentence)) {
      surface.mend(fault, *trial.scanner);
    } else {
      refused.push_back(fault.sentence);
    }
  }
  pruner.repair(refused, trial.size);
  pruner.ban_tokens(trial.valid, trial.refused);
}

}  // namespace gramlearn::learning
