#pragma once

#include <vector>

#include "Containers/UnrealString.h"

namespace StandIn {
inline std::vector<std::string> Log;
}

#define DECLARE_LOG_CATEGORY_EXTERN(Name, Default, Compiled) extern int Name
#define DEFINE_LOG_CATEGORY(Name) int Name
#define UE_LOG(Category, Level, ...) { (void)Category; StandIn::Log.push_back(StandIn::Narrow(*FString::Printf(__VA_ARGS__))); }
