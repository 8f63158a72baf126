#pragma once

#include <fstream>
#include <sstream>

#include "CoreMinimal.h"

struct FFileHelper {
    static bool LoadFileToArray(TArray<uint8>& Result, const TCHAR* Path, uint32 = 0) {
        std::ifstream File(StandIn::Narrow(Path), std::ios::binary);
        std::ostringstream Stream;
        Stream << File.rdbuf();
        const std::string Bytes = Stream.str();
        Result = TArray<uint8>(reinterpret_cast<const uint8*>(Bytes.data()), int32(Bytes.size()));
        return File.is_open();
    }
};
