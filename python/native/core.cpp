#include "core.hpp"

#include "load/journal.hpp"
#include "os/path.hpp"

namespace softcu::python {

nb::str to_text(std::string_view text) {
  // On Windows os.fsdecode raises for bytes that are not UTF-8, which a compiler's log may quote.
  PyObject* decoded =
      os::is_windows
          ? PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace")
          : PyUnicode_DecodeFSDefaultAndSize(text.data(), static_cast<Py_ssize_t>(text.size()));
  if (decoded == nullptr) throw nb::python_error();
  return nb::steal<nb::str>(decoded);
}

nb::list to_texts(const std::vector<std::string>& texts) {
  nb::list result;
  for (const std::string& text : texts) result.append(to_text(text));
  return result;
}

std::string from_path(nb::handle path) {
  PyObject* encoded = nullptr;
  if (PyUnicode_FSConverter(path.ptr(), &encoded) == 0) throw nb::python_error();
  const auto bytes = nb::steal<nb::bytes>(encoded);
  return {bytes.c_str(), bytes.size()};
}

void share_python_path() {
  // Without the GIL, a borrowed list could be freed by another thread's assignment.
  const nb::object entries = nb::getattr(nb::module_::import_("sys"), "path", nb::tuple());
  base::Strings folders;
  for (const nb::handle entry : entries) {
    if (!nb::isinstance<nb::str>(entry)) continue;
    try {
      const std::string folder = from_path(entry);
      // A relative entry stands for the working directory, which is never searched.
      if (os::is_absolute(folder)) folders.push_back(os::tidy(folder));
    } catch (const nb::python_error& error) {
      if (!error.matches(PyExc_ValueError)) throw;  // Skip an entry that is no valid path.
    }
  }
  loading::set_python_path(folders);
}

void raise_error(const Error& error) {
  const nb::object type = nb::module_::import_("softcu").attr("Error");
  PyErr_SetObject(type.ptr(), type(to_text(error.cause), to_text(error.fix)).ptr());
  throw nb::python_error();
}

}  // namespace softcu::python
