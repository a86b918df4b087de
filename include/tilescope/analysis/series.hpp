#pragma once

// A released path: see README.md in this folder.
#include "tilescope/present/series.hpp"
