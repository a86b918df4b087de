#pragma once

#include "python/values.hpp"
#include "tilescope/report/report.hpp"

// python/tilescope/_native.pyi describes what these define.
namespace tilescope::python {

/// pybind11 cannot hold a pointer to const by itself.
struct OpenReport {
  std::shared_ptr<const Report> report;

  const Report* operator->() const { return report.get(); }
};

void bind_commands(py::module_& module);
void bind_memory(py::module_& module, py::class_<OpenReport>& report);
void bind_programs(py::class_<OpenReport>& report);
void bind_execution(py::class_<OpenReport>& report);
void bind_contexts(py::class_<OpenReport>& report);

}  // namespace tilescope::python
