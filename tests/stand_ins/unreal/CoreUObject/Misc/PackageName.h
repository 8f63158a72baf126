#pragma once

#include "UObject/UObjectGlobals.h"

struct FPackageName {
    static bool DoesPackageExist(const FString& Name) {
        const auto IsInside = [Start = StandIn::Narrow(*Name) + "."](const auto& Asset) { return Asset.first.rfind(Start, 0) == 0; };
        return std::any_of(StandIn::Assets.begin(), StandIn::Assets.end(), IsInside);
    }
    static FString GetAssetPackageExtension() { return u".uasset"; }
    static FString LongPackageNameToFilename(const FString& Name, const FString& Extension) { return Name + Extension; }
};
