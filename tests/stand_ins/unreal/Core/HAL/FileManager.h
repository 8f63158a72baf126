#pragma once

#include <filesystem>

#include "CoreMinimal.h"

enum EFileRead { FILEREAD_Silent = 2 };

struct IFileManager {
    static IFileManager Get() { return {}; }
    int64 FileSize(const TCHAR* Path) const {
        std::error_code Error;
        return int64(std::filesystem::file_size(StandIn::Narrow(Path), Error));
    }
};
