#include "module.hpp"

#include "gramlearn/budget.hpp"
#include "gramlearn/errors.hpp"

namespace gramlearn::python {

py::list to_bytes_list(std::span<const std::string> inputs) {
  py::list list;
  for (const std::string& input : inputs) list.append(py::bytes(input));
  return list;
}

py::str to_str(std::u32string_view text) {
  PyObject* made = PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, text.data(), std::ssize(text));
  if (made == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::str>(made);
}

std::u32string code_points(const py::str& text) {
  std::u32string codes(py::len(text), 0);
  if (PyUnicode_AsUCS4(text.ptr(), reinterpret_cast<Py_UCS4*>(codes.data()), std::ssize(codes) + 1,
                       0) == nullptr) {
    throw py::error_already_set();
  }
  return codes;
}

namespace {

// A message may hold a path that is not UTF-8.
void set_error(const char* type, const std::exception& error) {
  PyErr_SetObject(py::module_::import("gramlearn._errors").attr(type).ptr(),
                  py::bytes(error.what()).attr("decode")("utf-8", "backslashreplace").ptr());
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): pybind11 fixes the signature.
void translate_error(std::exception_ptr thrown) {
  try {
    if (thrown) std::rethrow_exception(thrown);
  } catch (const Stopped&) {
    PyErr_SetString(PyExc_TimeoutError, "max_seconds ended before there was a result; raise it");
  } catch (const InputError& error) {
    set_error("InputError", error);
  } catch (const OracleError& error) {
    set_error("OracleError", error);
  } catch (const Error& error) {
    set_error("Error", error);
  }
}

}  // namespace

PYBIND11_MODULE(_core, module) {
  module.attr("version") = GRAMLEARN_VERSION;
  py::register_local_exception_translator(translate_error);
  bind_grammars(module);
  bind_learning(module);
  bind_teachers(module);
}

}  // namespace gramlearn::python
