#pragma once

#include "Engine/Texture.h"

enum EBulkDataLockFlags { LOCK_READ_WRITE = 2 };

struct FByteBulkData {
    std::vector<uint8> Bytes;
    bool bIsLocked = false;
    void Lock(uint32) { bIsLocked = true; }
    void* Realloc(int64 Count) { return check(bIsLocked), Bytes.resize(size_t(Count)), Bytes.data(); }
    void Unlock() { bIsLocked = false; }
};

struct FTexture2DMipMap {
    uint16 SizeX = 0, SizeY = 0, SizeZ = 0;
    FByteBulkData BulkData;
};
