#pragma once

#include <optional>
#include <string>

#include "oracle/answer_file.hpp"

namespace gramlearn {

// A run without --resume leaves the earlier answers alone until it finishes, so a store may hold
// several runs of one oracle. This gives the one to resume: the latest that did not fail. Every
// other run is merged into it, unless that is suspect or contradicts it.
std::optional<AnswerFile::RunId> consolidate_runs(AnswerFile& file, const std::string& identity);

}  // namespace gramlearn
