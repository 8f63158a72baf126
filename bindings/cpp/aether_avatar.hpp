// aether-avatar for C++17, with no need of exceptions or RTTI. MIT OR Apache-2.0.
//
// Each method is the C function that it names, and aether_avatar.h gives its spaces, units and errors. Owners can be
// moved but not copied, and may be destroyed in any order.
#pragma once

#include "aether/assets.hpp"
#include "aether/mesh.hpp"
#include "aether/quads.hpp"
#include "aether/rig.hpp"
#include "aether/skeletal.hpp"
#include "aether/skinner.hpp"
#include "aether/stages.hpp"
#include "aether/textures.hpp"
#include "aether/world.hpp"
