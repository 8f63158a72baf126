#pragma once

#include "CoreMinimal.h"

namespace StandIn {
inline std::map<std::string, std::string> ShaderFolders;
}

inline void AddShaderSourceDirectoryMapping(const FString& Virtual, const FString& Real) { StandIn::ShaderFolders[StandIn::Narrow(*Virtual)] = StandIn::Narrow(*Real); }
