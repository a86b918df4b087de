#pragma once

#include "formats/recognise.hpp"
#include "tilescope/report/discovery.hpp"

// Telling the kind of a report's file, from the one table of them.
namespace tilescope {

/// The kind of Poplar file that has this name as the tools write it.
std::optional<FileKind> kind_by_name(std::string_view name);

/// The kind that a name such as "profile.pop_old" or "execution (1).json" is a copy of.
std::optional<FileKind> kind_by_likeness(std::string_view name);

std::optional<FileKind> kind_by_content(formats::Content content);

/// The name that the `other` file has, if it was renamed as this one was: "debug.cbor_old" for
/// "profile.pop_old". Empty when the name is not like its kind's usual one.
std::string name_renamed_alike(std::string_view name, FileKind kind, FileKind other);

}  // namespace tilescope
