#include "analysis/attribution/operation_calls.hpp"
#include "python/bindings.hpp"

namespace tilescope::python {
namespace {

py::object plain_value(const ValueTree& tree) {
  if (tree.kind == ValueTree::Kind::List) return list_of(tree.children, plain_value);
  if (tree.kind == ValueTree::Kind::Map) {
    py::dict members;
    for (const ValueTree& child : tree.children) members[text_of(child.key)] = plain_value(child);
    return members;
  }
  // JSON has no word for what is not finite.
  const bool is_json =
      tree.is_literal && !tree.value.ends_with("inf") && !tree.value.ends_with("nan");
  return is_json ? py::module_::import("json").attr("loads")(tree.value)
                 : py::object(text_of(tree.value));
}

py::dict context_at(const OpenReport& open, std::uint32_t id) {
  const auto contexts = load_part(open, &PoplarReport::debug_contexts);
  const DebugContext* context = contexts->find({id});
  if (context == nullptr) throw py::key_error(std::to_string(id));
  const auto details =
      long_call([&](const Progress&) { return open.poplar().context_details(*context); });
  const ContextSite& site = contexts->site_of(*context);
  const auto text = [&](StringId string) { return text_of(contexts->strings[string]); };
  return py::dict(py::arg("parent") = context->parent.value, py::arg("layer") = text(site.layer),
                  py::arg("name") = text(context->name), py::arg("file") = text(site.file),
                  py::arg("function") = text(site.function), py::arg("line") = site.line,
                  py::arg("details") = plain_value(*details));
}

py::list operation_calls_of(const OpenReport& open, const std::string& layer) {
  const auto calls = long_call(
      [&](const Progress& progress) { return operation_calls(open.poplar(), layer, progress); });
  return list_of(calls, [](const OperationCall& call) {
    return py::dict(
        py::arg("context") = call.context.value, py::arg("replaced") = number_of(call.replaced),
        py::arg("name") = text_of(call.users_name), py::arg("is_call") = call.is_call,
        py::arg("programs") = list_of(call.programs, [](ProgramId id) { return id.value; }),
        py::arg("first_step") = call.first_step.value, py::arg("last_step") = call.last_step.value);
  });
}

}  // namespace

void bind_contexts(py::class_<OpenReport>& report) {
  report.def("context", context_at).def("operation_calls", operation_calls_of);
}

}  // namespace tilescope::python
