#pragma once

#include "UObject/Object.h"

struct FAssetRegistryModule {
    static void AssetCreated(UObject*) {}
};
