#pragma once

#include <gtest/gtest.h>

#include <string>

#include "gramlearn/errors.hpp"

namespace gramlearn {

// The message of the `Kind` that `action` throws.
template <typename Kind, typename Action>
std::string message_of(const Action& action) {
  try {
    action();
  } catch (const Kind& error) {
    return error.what();
  }
  return "nothing was thrown";
}

}  // namespace gramlearn

#define EXPECT_MENTIONS(text, part) EXPECT_PRED_FORMAT2(::testing::IsSubstring, part, text)
