#pragma once

#include <stdexcept>

namespace gramlearn {

// Every message gives the place, the cause and a remedy.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A file, grammar, seed or option that cannot be used.
class InputError : public Error {
 public:
  using Error::Error;
};

// An oracle that cannot be run, or whose answers cannot be learned from.
class OracleError : public Error {
 public:
  using Error::Error;
};

}  // namespace gramlearn
