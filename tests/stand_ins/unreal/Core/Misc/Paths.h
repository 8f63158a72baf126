#pragma once

#include "CoreMinimal.h"

struct FPaths {
    static inline FString ContentFolder;
    static FString ProjectContentDir() { return ContentFolder; }
    static bool IsRelative(const FString& Path) { return **Path != u'/'; }
};
