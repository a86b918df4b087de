#include "cli/printouts.hpp"

#include "tilescope/core/table_of.hpp"

namespace tilescope::cli {

Json printouts_json(const std::vector<ModelPrintout>& models) {
  Json list = Json::array();
  for (const ModelPrintout& model : models) {
    using Field = ModelPrintout::Field;
    using Tensor = ModelPrintout::Tensor;
    list.push_back({{"file", model.file},
                    {"model", text_or_null(model.model)},
                    {"variable_buffer_bytes", or_null(model.variable_buffer_bytes)},
                    {"fields", to_json(TableOf(model.fields)
                                           .add_data("name", Unit::Text, &Field::name)
                                           .add_data("value", Unit::Text, &Field::value)
                                           .add_data("unreliable", Unit::Text, &Field::unreliable)
                                           .table())},
                    {"tensors", Json::array()}});
    for (const Tensor& tensor : model.tensors)
      list.back()["tensors"].push_back({{"role", tensor.role},
                                        {"name", text_or_null(tensor.name)},
                                        {"dtype", text_or_null(tensor.type)},
                                        {"shape", text_or_null(tensor.shape)},
                                        {"size", text_or_null(tensor.size)}});
  }
  return list;
}

}  // namespace tilescope::cli
