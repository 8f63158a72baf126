// aether-avatar for C++17. It needs neither exceptions nor RTTI. MIT OR Apache-2.0.
//
// A method with no comment wraps the C function of the same name, whose spaces, units and errors are in
// aether_avatar.h. Classes that own a handle can be moved but not copied, and may be destroyed in any order.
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
