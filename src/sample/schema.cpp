#include <fmt/core.h>

#include <sstream>

#include "sample/writers.hpp"

namespace tilescope::sample {
namespace {

struct TableShape {
  const char* name;
  /// Each is name[:type][?]. The type defaults to integer, and '?' allows null.
  const char* columns;
  const char* primary_key = nullptr;
};

constexpr auto tables = std::to_array<TableShape>({
    {"absolute_markers", "id? cycles_from cycles_length step_id_by_tile:blob cycles_by_tile:blob",
     "id"},
    {"allocation_order_by_tile", "tile order:blob"},
    {"blocks", "tile cycles_from cycles_to block_id? type"},
    {"compilation_cycles_by_tile", "id? cycles_by_tile_rle:blob?", "id"},
    {"compilation_info", "compilation_id:text"},
    {"compilation_parameters", "name:text? value:text is_default", "name"},
    {"compilation_steps", "id? name:text", "id"},
    {"compilation_trace", "dur name:text ts"},
    {"compute_set_cycles_by_ipu", "compute_set_id? cycles_by_ipu_rle:blob", "compute_set_id"},
    {"compute_set_cycles_by_tile", "compute_set_id? cycles_by_tile_ids:blob", "compute_set_id"},
    {"compute_sets",
     "compute_set? name:text vertex_types:blob vertex_counts:blob active_cycles_by_tile:blob? "
     "active_cycles_by_vertex_type:blob? cycles_by_tile:blob? edge_count? debug_id? "
     "cycles_by_tile_ids:blob? estimated_flops_by_tile:blob? var_ids_diff_rle:blob?",
     "compute_set"},
    {"control_programs", "compilation_step_id? id program", "compilation_step_id, id"},
    {"cycles_by_tile", "id? cycles_by_tile_rle:blob", "id"},
    {"date_time", "string:text"},
    {"debug_ids", "variable_id? ids:blob?"},
    {"depth_first_steps", "id? program_id parent_step_id?", "id"},
    {"eq_class_step", "eq_class_id step_id_from step_id_to"},
    {"eq_classes", "id? is_always_live", "id"},
    {"equivalence_class_interference", "class_id interference_class_ids:blob"},
    {"exchange_regions", "id var_id regions:text?", "id, var_id"},
    {"exchange_target", "id?", "id"},
    {"execution_cycle_totals",
     "run_id? cycles tile_cycles_active_compute tile_cycles_compute tile_cycles_internal_exchange "
     "tile_cycles_inter_ipu_exchange tile_cycles_stream_copy tile_cycles_stream_copy_begin "
     "tile_cycles_stream_copy_end tile_cycles_sync tile_overhead_cycles_active_compute "
     "tile_overhead_cycles_compute tile_overhead_cycles_internal_exchange "
     "tile_overhead_cycles_inter_ipu_exchange tile_overhead_cycles_stream_copy "
     "tile_overhead_cycles_stream_copy_begin tile_overhead_cycles_stream_copy_end "
     "tile_overhead_cycles_sync"},
    {"execution_info", "compilation_id:text"},
    {"execution_parameters", "name:text value:text is_default run?", "name, run"},
    {"function_programs", "compilation_step_id? id program", "compilation_step_id, id"},
    {"graph_info", "num_compute_sets num_edges num_vars num_vertices"},
    {"host_exchange_from_host",
     "stream_copy_mid_id stream:text regions:text is_remote_buffer regions_id:int?"},
    {"host_exchange_to_host",
     "stream_copy_mid_id stream:text regions:text is_remote_buffer regions_id:int?"},
    {"instrumentation_settings", "compute compute_level:text? external_exchange control_flow"},
    {"inter_ipu_exchange_cycles_by_tile",
     "inter_ipu_exchange_id? exchange_cycles_by_tile_ids:blob sync_cycles_by_tile_ids:blob",
     "inter_ipu_exchange_id"},
    {"memory_by_category",
     "category_id:text? interleaved_non_overlapped:blob interleaved_overlapped:blob "
     "non_interleaved_non_overlapped:blob non_interleaved_overlapped:blob "
     "overflowed_non_overlapped:blob overflowed_overlapped:blob",
     "category_id"},
    {"memory_by_compute_set",
     "compute_set? copy_ptr_bytes:blob descriptor_bytes:blob edge_ptr_bytes:blob "
     "padding_bytes:blob vertex_data_bytes:blob",
     "compute_set"},
    {"memory_by_tile",
     "tile? interleaved interleaved_including_gaps non_interleaved non_interleaved_including_gaps "
     "overflowed overflowed_including_gaps total total_including_gaps always_live_bytes "
     "not_always_live_max_bytes?",
     "tile"},
    {"memory_by_vertex_type",
     "vertex_type? code_bytes:blob copy_ptr_bytes:blob descriptor_bytes:blob edge_ptr_bytes:blob "
     "padding_bytes:blob vertex_data_bytes:blob",
     "vertex_type"},
    {"memory_liveness_tiles", "position? tile?", "position"},
    {"memory_not_always_live_by_step_and_ipu", "ipu? step_id delta_bytes"},
    {"optimization_info", "key:text value:real"},
    {"poplar_version", "string:text package_hash:text major minor point"},
    {"program_trace", "id? program_id", "id"},
    {"program_type_call", "compilation_step_id? id? function_id", "id"},
    {"program_type_code_copy", "id? cycles_by_tile_ids:blob? destination_regions_id:any?", "id"},
    {"program_type_do_exchange",
     "id? bytes_received_by_tile_rle:blob bytes_sent_by_tile_rle:blob code_bytes_by_tile_rle:blob "
     "cycles_by_tile_rle:blob? source_vars:text? destination_vars:text? "
     "bytes_received_by_ipu_rle:blob bytes_sent_by_ipu_rle:blob "
     "max_data_sent_and_received_by_ipu_rle:blob cycles_by_tile_ids:blob? source_regions_id:int? "
     "destination_regions_id:any?",
     "id"},
    {"program_type_global_exchange",
     "id? bytes_received_by_tile_rle:blob bytes_sent_by_tile_rle:blob "
     "estimated_cycles_by_tile_rle:blob? source_vars:text? destination_vars:text? "
     "bytes_received_by_ipu_rle:blob bytes_sent_by_ipu_rle:blob "
     "max_data_sent_and_received_by_ipu_rle:blob estimated_cycles_by_tile_ids:blob? "
     "source_regions_id:int? destination_regions_id:int? sync_type:text",
     "id"},
    {"program_type_on_tile_execute", "id? compute_set", "id"},
    {"program_type_repeat", "id? repeat_count:int?", "id"},
    {"program_type_sans", "id? tiles:blob", "id"},
    {"program_type_stream_copy_mid",
     "id? bytes_received_by_tile_rle:blob bytes_sent_by_tile_rle:blob "
     "estimated_cycles_by_tile_rle:blob? bytes_received_by_ipu_rle:blob bytes_sent_by_ipu_rle:blob "
     "max_data_sent_and_received_by_ipu_rle:blob estimated_cycles_by_tile_ids:blob?",
     "id"},
    {"program_type_sync", "id? sync_type:text", "id"},
    {"program_type_sync_ans", "id? tiles:blob", "id"},
    {"program_types", "id? name:text program_type_table:text?", "id"},
    {"programs",
     "compilation_step_id? id variant variant_index? children:blob? name:text? debug_id? "
     "control_code_bytes_by_tile:blob?",
     "compilation_step_id, id"},
    {"relative_sync_delay", "tile? delay", "tile"},
    {"runs",
     "id? start_epoch_time_microseconds elapsed_microseconds? name:text num_programs num_steps "
     "estimated_freq_by_ipu:blob? start_cycles_by_ipu:blob? end_cycles_by_ipu:blob?",
     "id"},
    {"steps",
     "id? type:text program? sync_type:text? host_exchange? inter_ipu_exchange? exchange? "
     "compute_set?",
     "id"},
    {"steps_by_ipu",
     "step_id ipu cycles_base active_cycles_from_max active_cycles_from_mean "
     "active_cycles_from_min active_cycles_to_max active_cycles_to_mean active_cycles_to_min "
     "all_cycles_to_max all_cycles_to_mean all_cycles_to_min cycles active_tiles "
     "active_tile_balance:real thread_balance:real? tile_balance:real tile_cycles_id?",
     "step_id, ipu"},
    {"string_table", "id? string:text?", "id"},
    {"target_info",
     "bytes_per_ipu bytes_per_tile clock_frequency min_sync_delay num_ipus num_tiles tiles_per_ipu "
     "total_memory num_replicas ipus_per_replica tiles_per_replica memory_per_replica "
     "architecture:text type_:text supervisorInstrFetchDelay memoryElementOffsets:blob "
     "interleavedMemoryStart memoryRegionsOffsets:blob tileMemoryBaseAddress tilesPerSuperTile "
     "numWorkerContexts exchangeBytesPerCycle memcpyBytesPerCycle instructionBytes "
     "supportsSuperTileSendReceive:boolean globalSyncCycles globalExchangePacketBytes "
     "tileLocalSyncSyncDelay tileLocalSyncExitDelay numStrideBits dataPathWidth "
     "fp8ConvUnitMaxPipelineDepth? fp16ConvUnitMaxPipelineDepth fp32ConvUnitMaxPipelineDepth "
     "fp8ConvUnitInputLoadElemsPerCycle? fp16ConvUnitInputLoadElemsPerCycle "
     "fp32ConvUnitInputLoadElemsPerCycle fp16InFp16OutConvUnitsPerTile "
     "fp16InFp32OutConvUnitsPerTile fp32InFp32OutConvUnitsPerTile fp8InFp16OutConvUnitsPerTile? "
     "convUnitCoeffLoadBytesPerCycle workerInstrFetchDelay maxImmediateOffsetInRunInstr "
     "rptCountMax atomicStoreGranularity"},
    {"target_parameters", "name:text? value:text is_default", "name"},
    {"unlowered_vars", "id? name:text", "id"},
    {"var_bytes_by_eq_class", "unlowered_var_id eq_class_id bytes tile?"},
    {"var_categories", "id? name:text description:text", "id"},
    {"vars_info",
     "var_id? tile name_base_id name_prefix__vertex_field_? name_suffix:text size_bytes alignment "
     "offset category equivalence_class element_constraints:blob? region_constraints:blob? "
     "unlowered_var_id? bitset",
     "var_id"},
    {"vars_string_table", "id? string:text", "id"},
    {"version_info", "major minor point is_unstable_format:boolean file_type:text"},
    {"vertex_instances", "compute_set vertex_type instances_by_tile:blob",
     "compute_set, vertex_type"},
    {"vertex_types", "id? name:text size source:text?", "id"},
    {"vertices", "vertex_id? compute_set_id vertex_type cycles", "vertex_id"},
});

std::string column_definition(std::string column) {
  const bool nullable = column.ends_with('?');
  if (nullable) column.pop_back();
  const std::size_t colon = column.find(':');
  const std::string type = colon == std::string::npos ? "INTEGER" : column.substr(colon + 1);
  return fmt::format("\"{}\" {}{}", column.substr(0, colon), type == "any" ? "" : type,
                     nullable ? "" : " NOT NULL");
}

}  // namespace

void create_schema(Database& database) {
  for (const TableShape& table : tables) {
    std::string body;
    std::istringstream columns(table.columns);
    for (std::string column; columns >> column;)
      body += (body.empty() ? "" : ", ") + column_definition(column);
    if (table.primary_key != nullptr) body += fmt::format(", PRIMARY KEY ({})", table.primary_key);
    database.execute(fmt::format("CREATE TABLE {} ({})", table.name, body));
  }
  database.execute(
      "CREATE UNIQUE INDEX debug_ids_by_variable ON debug_ids(variable_id);"
      "CREATE INDEX memory_not_always_live_by_ipu ON memory_not_always_live_by_step_and_ipu(ipu);"
      "CREATE INDEX block_cycles_from ON blocks(tile, cycles_from);"
      "CREATE INDEX block_cycles_to ON blocks(tile, cycles_to)");
}

}  // namespace tilescope::sample
