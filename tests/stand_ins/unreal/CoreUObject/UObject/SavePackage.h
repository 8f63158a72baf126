#pragma once

#include "UObject/Object.h"

struct FSavePackageArgs {
    EObjectFlags TopLevelFlags = RF_NoFlags;
    uint32 SaveFlags = 0;
};
