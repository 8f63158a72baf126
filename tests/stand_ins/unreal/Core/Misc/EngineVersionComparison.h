#pragma once

#define UE_VERSION_OLDER_THAN(Major, Minor, Patch) (STAND_IN_VERSION < Major * 100 + Minor)
