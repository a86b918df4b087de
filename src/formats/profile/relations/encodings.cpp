#include <algorithm>

#include "formats/profile/relations/checker.hpp"

namespace tilescope::formats::profile {
namespace {

enum class Encoding : std::uint8_t {
  Varints,
  VarintsByTile,
  VarintsByIpu,
  RunLengthsByTile,
  RunLengthsByIpu
};

struct BlobColumns {
  std::string_view table;
  std::vector<std::string_view> columns;
  Encoding encoding;
};

std::vector<BlobColumns> blob_columns() {
  std::vector<BlobColumns> all{
      {"memory_by_category",
       {"interleaved_non_overlapped", "interleaved_overlapped", "non_interleaved_non_overlapped",
        "non_interleaved_overlapped", "overflowed_non_overlapped", "overflowed_overlapped"},
       Encoding::VarintsByTile},
      {"memory_by_vertex_type",
       {"code_bytes", "copy_ptr_bytes", "descriptor_bytes", "edge_ptr_bytes", "padding_bytes",
        "vertex_data_bytes"},
       Encoding::VarintsByTile},
      {"memory_by_compute_set",
       {"copy_ptr_bytes", "descriptor_bytes", "edge_ptr_bytes", "padding_bytes",
        "vertex_data_bytes"},
       Encoding::RunLengthsByTile},
      {"vertex_instances", {"instances_by_tile"}, Encoding::RunLengthsByTile},
      {"programs", {"control_code_bytes_by_tile"}, Encoding::RunLengthsByTile},
      {"programs", {"children"}, Encoding::Varints},
      {"target_info", {"memoryElementOffsets", "memoryRegionsOffsets"}, Encoding::Varints},
      {"compute_sets", {"vertex_types", "vertex_counts"}, Encoding::Varints},
      {"debug_ids", {"ids"}, Encoding::Varints},
      {"program_type_sans", {"tiles"}, Encoding::Varints},
      {"program_type_sync_ans", {"tiles"}, Encoding::Varints},
      {"compilation_cycles_by_tile", {"cycles_by_tile_rle"}, Encoding::Varints},
  };
  for (const std::string_view table : {"program_type_do_exchange", "program_type_global_exchange",
                                       "program_type_stream_copy_mid"}) {
    all.push_back(
        {table,
         {"bytes_received_by_tile_rle", "bytes_sent_by_tile_rle", "code_bytes_by_tile_rle"},
         Encoding::RunLengthsByTile});
    all.push_back({table,
                   {"bytes_received_by_ipu_rle", "bytes_sent_by_ipu_rle",
                    "max_data_sent_and_received_by_ipu_rle"},
                   Encoding::RunLengthsByIpu});
    all.push_back(
        {table, {"cycles_by_tile_ids", "estimated_cycles_by_tile_ids"}, Encoding::VarintsByIpu});
  }
  return all;
}

/// Throws Unavailable when the blob does not decode to the right length.
void decode(const Query& row, Encoding encoding, const Target& target) {
  const bool by_tile =
      encoding == Encoding::VarintsByTile || encoding == Encoding::RunLengthsByTile;
  const std::size_t count = by_tile ? target.described_tiles : target.described_ipus();
  if (encoding == Encoding::Varints) {
    std::ignore = row.varints(0);
  } else if (encoding == Encoding::VarintsByTile || encoding == Encoding::VarintsByIpu) {
    std::ignore = row.varints(0, count);
  } else {
    std::ignore = row.run_length_sum(0, count, {});
  }
}

void check_blobs(Reader& reader, const Tally& tally) {
  for (const BlobColumns& group : blob_columns()) {
    for (const std::string_view column : group.columns) {
      if (!reader.has(group.table, column)) continue;
      tally.guard([&] {
        for (Query row =
                 reader.select(group.table, {column}, fmt::format("WHERE {} IS NOT NULL", column));
             row.next();) {
          decode(row, group.encoding, reader.target());
          tally.expect(true, "");
        }
      });
    }
  }
}

void check_variable_ids(Reader& reader, const Tally& tally) {
  const std::optional<std::int64_t> last = reader.last_rowid("vars_info");
  if (!last) throw_not_captured({}, "has no lowered variables");
  const auto count = static_cast<std::size_t>(reader.count_rows("vars_info"));
  tally.guard([&] {
    for (Query row = reader.select("exchange_regions", {"var_id"}); row.next();) {
      tally.expect(row.integer(0) <= *last, "exchange_regions names variable {}", row.integer(0));
    }
  });
  for (Query row = reader.select("compute_sets", {"compute_set", "var_ids_diff_rle"});
       row.next();) {
    const Values ids = row.running_sums(1, count);
    tally.expect(
        ids.empty() || (ids.back() <= *last && std::ranges::adjacent_find(ids) == ids.end()),
        "compute set {} names a variable twice, or one that does not exist", row.integer(0));
  }
}

}  // namespace

void check_encodings(Reader& reader, Checker& checker) {
  checker.check("blobs.decode",
                "Every blob decodes, with a value for each tile or IPU where it should",
                [&](const Tally& tally) { check_blobs(reader, tally); });
  checker.check("blobs.variable-ids", "Compute sets and exchanges name variables that exist",
                [&](const Tally& tally) { check_variable_ids(reader, tally); });
  checker.check("target.layout",
                "Memory elements start at 0, and the interleaved region starts at one of them",
                [&](const Tally& tally) {
                  const Target& target = reader.target();
                  const std::vector<Bytes>& starts = target.element_offsets;
                  if (starts.empty() || !target.interleaved_offset)
                    throw_not_captured({}, "the memory layout is not recorded");
                  tally.expect(starts.front() == 0 && starts.back() < target.bytes_per_tile,
                               "elements span {} to {}", starts.front(), starts.back());
                  tally.expect(std::ranges::binary_search(starts, *target.interleaved_offset),
                               "the region starts at {}", *target.interleaved_offset);
                });
}

}  // namespace tilescope::formats::profile
