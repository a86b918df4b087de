#pragma once

#include <string>

namespace tilescope {

/// The keys "ts" and "dur" of a slice, from its ends in microseconds.
///
/// Perfetto makes whole nanoseconds of the start and of the duration separately, by rounding or in
/// some versions by cutting off, and drops a slice that then overlaps its neighbour. So the ends
/// are rounded here, and a slice ends a nanosecond early where a reader's arithmetic could move its
/// end past the next one's start.
std::string chrome_slice_time(double from_us, double to_us);

}  // namespace tilescope
