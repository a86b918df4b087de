#pragma once

#include "storage/ssh/server.hpp"

namespace tilescope::storage {

/// It asks the server to open the file and does not wait, so that a report's files open together.
/// A failure to open is thrown by the first use.
std::shared_ptr<const File> open_remote_file(std::shared_ptr<Server> server,
                                             const std::string& path);

}  // namespace tilescope::storage
