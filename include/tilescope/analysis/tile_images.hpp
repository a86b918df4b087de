#pragma once

// A released path: see README.md in this folder.
#include "tilescope/analysis/memory/tile_images.hpp"
#include "tilescope/analysis/series.hpp"
#include "tilescope/core/table.hpp"
#include "tilescope/present/image_tables.hpp"
