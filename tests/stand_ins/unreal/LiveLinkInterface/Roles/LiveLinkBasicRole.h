#pragma once

#include "UObject/Object.h"

struct ULiveLinkBasicRole {
    static UClass* StaticClass() { return nullptr; }
};
