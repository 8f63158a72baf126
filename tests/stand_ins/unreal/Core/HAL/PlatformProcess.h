#pragma once

#include "CoreTypes.h"

struct FPlatformProcess {
    static inline bool bHasLibrary = true;
    static void* GetDllHandle(const TCHAR*) { return bHasLibrary ? &bHasLibrary : nullptr; }
};
