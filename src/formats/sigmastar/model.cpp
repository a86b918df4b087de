// fixed.sim is laid out like a TensorFlow Lite model. Only the way to each operator's code is
// known, so its tables are read by field number, each verified first.

#include <flatbuffers/flatbuffers.h>

#include <algorithm>

#include "formats/sigmastar/sigmastar.hpp"
#include "tilescope/core/part.hpp"

namespace tilescope::formats::sigmastar {
namespace {

using flatbuffers::Table;
using Tables = flatbuffers::Vector<flatbuffers::Offset<Table>>;

/// TensorFlow Lite's builtin operators, in the order of their codes.
constexpr std::string_view builtin_names =
    "ADD AVERAGE_POOL_2D CONCATENATION CONV_2D DEPTHWISE_CONV_2D DEPTH_TO_SPACE DEQUANTIZE "
    "EMBEDDING_LOOKUP FLOOR FULLY_CONNECTED HASHTABLE_LOOKUP L2_NORMALIZATION L2_POOL_2D "
    "LOCAL_RESPONSE_NORMALIZATION LOGISTIC LSH_PROJECTION LSTM MAX_POOL_2D MUL RELU RELU_N1_TO_1 "
    "RELU6 RESHAPE RESIZE_BILINEAR RNN SOFTMAX SPACE_TO_DEPTH SVDF TANH CONCAT_EMBEDDINGS "
    "SKIP_GRAM CALL CUSTOM EMBEDDING_LOOKUP_SPARSE PAD UNIDIRECTIONAL_SEQUENCE_RNN GATHER "
    "BATCH_TO_SPACE_ND SPACE_TO_BATCH_ND TRANSPOSE MEAN SUB DIV SQUEEZE "
    "UNIDIRECTIONAL_SEQUENCE_LSTM STRIDED_SLICE BIDIRECTIONAL_SEQUENCE_RNN EXP TOPK_V2 SPLIT "
    "LOG_SOFTMAX DELEGATE BIDIRECTIONAL_SEQUENCE_LSTM CAST PRELU MAXIMUM ARG_MAX MINIMUM LESS NEG "
    "PADV2 GREATER GREATER_EQUAL LESS_EQUAL SELECT SLICE SIN TRANSPOSE_CONV SPARSE_TO_DENSE TILE "
    "EXPAND_DIMS EQUAL NOT_EQUAL LOG SUM SQRT RSQRT SHAPE POW ARG_MIN FAKE_QUANT REDUCE_PROD "
    "REDUCE_MAX PACK LOGICAL_OR ONE_HOT LOGICAL_AND LOGICAL_NOT UNPACK REDUCE_MIN FLOOR_DIV "
    "REDUCE_ANY SQUARE ZEROS_LIKE FILL FLOOR_MOD RANGE RESIZE_NEAREST_NEIGHBOR LEAKY_RELU "
    "SQUARED_DIFFERENCE MIRROR_PAD ABS SPLIT_V UNIQUE CEIL REVERSE_V2 ADD_N GATHER_ND COS WHERE "
    "RANK ELU REVERSE_SEQUENCE MATRIX_DIAG QUANTIZE MATRIX_SET_DIAG ROUND HARD_SWISH IF WHILE "
    "NON_MAX_SUPPRESSION_V4 NON_MAX_SUPPRESSION_V5 SCATTER_ND SELECT_V2 DENSIFY SEGMENT_SUM "
    "BATCH_MATMUL PLACEHOLDER_FOR_GREATER_OP_CODES CUMSUM CALL_ONCE BROADCAST_TO RFFT2D CONV_3D "
    "IMAG REAL COMPLEX_ABS HASHTABLE HASHTABLE_FIND HASHTABLE_IMPORT HASHTABLE_SIZE REDUCE_ALL "
    "CONV_3D_TRANSPOSE VAR_HANDLE READ_VARIABLE ASSIGN_VARIABLE BROADCAST_ARGS "
    "RANDOM_STANDARD_NORMAL BUCKETIZE RANDOM_UNIFORM MULTINOMIAL GELU ";
constexpr std::int32_t custom_code = 32;

std::string builtin_name(std::int32_t code) {
  std::string_view rest = builtin_names;
  for (std::int32_t skipped = 0; skipped < code && !rest.empty(); ++skipped)
    rest.remove_prefix(rest.find(' ') + 1);
  return rest.empty() || code < 0 ? "BUILTIN_" + std::to_string(code)
                                  : std::string(rest.substr(0, rest.find(' ')));
}

class ModelReader {
 public:
  explicit ModelReader(const File& file)
      : file_(file),
        bytes_(file.read_string(0, file.size_bytes())),
        verifier_(data(), bytes_.size()) {}

  std::vector<std::string> operator_types() {
    require(verifier_.VerifyOffset(0) != 0);
    const Table* model = checked(flatbuffers::GetRoot<Table>(data()));
    std::vector<std::string> codes;
    for (const Table* code : tables(model, 1)) codes.push_back(name_of(code));
    const std::vector<const Table*> graphs = tables(model, 2);
    require(!graphs.empty());
    std::vector<std::string> types;
    for (const Table* operation : tables(graphs.front(), 3)) {
      const auto index = scalar<std::uint32_t>(operation, 0);
      require(index < codes.size());
      types.push_back(codes[index]);
    }
    return types;
  }

 private:
  [[nodiscard]] const std::uint8_t* data() const {
    return reinterpret_cast<const std::uint8_t*>(bytes_.data());
  }

  void require(bool holds) const {
    if (!holds)
      throw_unreadable(file_.display_path(),
                       "is damaged, or is not laid out like a TensorFlow Lite model",
                       "Give the table that get_op_time_cost.py prints for each operator instead.");
  }

  const Table* checked(const Table* table) {
    require(table->VerifyTableStart(verifier_) && verifier_.EndTable());
    return table;
  }

  template <typename T>
  T scalar(const Table* table, flatbuffers::voffset_t field) {
    require(table->VerifyField<T>(verifier_, flatbuffers::FieldIndexToOffset(field), sizeof(T)));
    return table->GetField<T>(flatbuffers::FieldIndexToOffset(field), 0);
  }

  template <typename T>
  const T* pointer(const Table* table, flatbuffers::voffset_t field) {
    require(table->VerifyOffset(verifier_, flatbuffers::FieldIndexToOffset(field)));
    return table->GetPointer<const T*>(flatbuffers::FieldIndexToOffset(field));
  }

  std::vector<const Table*> tables(const Table* table, flatbuffers::voffset_t field) {
    const auto* list = pointer<Tables>(table, field);
    require(list != nullptr && verifier_.VerifyVector(list));
    std::vector<const Table*> result;
    for (const Table* entry : *list) result.push_back(checked(entry));
    return result;
  }

  std::string name_of(const Table* code) {
    constexpr std::size_t longest_name = 200;
    // Codes over 127 came later, in a field of their own.
    const std::int32_t builtin =
        std::max<std::int32_t>(scalar<std::int8_t>(code, 0), scalar<std::int32_t>(code, 3));
    const auto* custom = builtin == custom_code ? pointer<flatbuffers::String>(code, 1) : nullptr;
    require(verifier_.VerifyString(custom));
    return custom != nullptr && custom->size() > 0
               ? std::string(custom->string_view().substr(0, longest_name))
               : builtin_name(builtin);
  }

  const File& file_;
  std::string bytes_;
  flatbuffers::Verifier verifier_;
};

}  // namespace

std::vector<std::string> read_model_operators(const File& file) {
  if (const std::string identifier = file.read_string(4, 4);
      identifier != "SIM2" && identifier != "TFL3")
    return {};
  if (file.size_bytes() >= FLATBUFFERS_MAX_BUFFER_SIZE)
    throw_unreadable(file.display_path(), "is larger than 2 GiB, the limit for a model");
  return ModelReader(file).operator_types();
}

}  // namespace tilescope::formats::sigmastar
