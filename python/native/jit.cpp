// softcu.jit.
#include <nanobind/stl/string.h>

#include <softcu/jit.hpp>

#include "core.hpp"

namespace softcu::python {

void add_jit(nb::module_& module) {
  module.def(
      "compile", [](const nb::bytes& source, const std::string& name, const std::string& arch,
                    const std::string& format, const nb::list& flags, int cuda_major) {
        jit::Options options{name, arch, jit::Format::automatic, {}, cuda_major};
        for (const nb::handle flag : flags) options.flags.push_back(from_path(flag));
        if (!format.empty())
          options.format = format == "ptx" ? jit::Format::ptx : jit::Format::cubin;
        const std::string_view text(source.c_str(), source.size());
        const jit::Output output = or_raise(searching([&] { return jit::compile(text, options); }));
        return nb::make_tuple(nb::bytes(output.code.data(), output.code.size()),
                              output.format == jit::Format::ptx ? "ptx" : "cubin",
                              to_text(output.log), nb::cast(output.compiler, nb::rv_policy::copy),
                              to_texts(output.warnings));
      });
}

}  // namespace softcu::python
