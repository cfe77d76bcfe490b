// The extension module gramlearn._core. It converts arguments and results and nothing more; the
// public names, their defaults and their documentation are in python/gramlearn.
//
// Long calls release the GIL, and callbacks take it again. Inputs cross as bytes.

#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <span>
#include <string>

namespace gramlearn::python {

namespace py = pybind11;

void bind_grammars(py::module_& module);
void bind_learning(py::module_& module);
void bind_teachers(py::module_& module);

py::list to_bytes_list(std::span<const std::string> inputs);

// Unlike pybind11's own conversions, these keep the surrogates that stand for raw bytes.
py::str to_str(std::u32string_view text);
std::u32string code_points(const py::str& text);

// Reads an attribute of one of the Python layer's option objects.
template <typename Value>
void read_attribute(py::handle source, const char* name, Value& value) {
  value = source.attr(name).cast<Value>();
}

}  // namespace gramlearn::python
