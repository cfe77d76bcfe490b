#pragma once

#include <optional>
#include <string>

#include "oracle/answer_file.hpp"

namespace gramlearn {

// A run without --resume leaves the earlier answers alone until it finishes, so a store may hold
// several runs of one oracle. This gives the one to resume: the latest that did not fail. Every
// other run that does not contradict it is merged into it; the rest are kept apart.
std::optional<AnswerFile::RunId> consolidate_runs(AnswerFile& file, const std::string& identity);

}  // namespace gramlearn
