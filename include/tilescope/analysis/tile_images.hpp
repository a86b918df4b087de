#pragma once

// A released path: see README.md in this folder.
#include "tilescope/analysis/series.hpp"
#include "tilescope/core/table.hpp"
#include "tilescope/present/image_tables.hpp"
#include "tilescope/present/tile_images.hpp"
