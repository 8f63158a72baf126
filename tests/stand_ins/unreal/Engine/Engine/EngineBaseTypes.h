#pragma once

#include "UObject/Object.h"

enum ELevelTick { LEVELTICK_All = 2 };
enum ETickingGroup { TG_PrePhysics, TG_DuringPhysics, TG_PostUpdateWork };
enum ENetMode { NM_Standalone, NM_DedicatedServer, NM_ListenServer, NM_Client };
namespace EEndPlayReason { enum Type { Destroyed }; }
namespace EWorldType { enum Type { Game = 1, PIE = 3 }; }
namespace EAutoReceiveInput { enum Type { Disabled, Player0 }; }

struct FActorComponentTickFunction {
    bool bCanEverTick = false;
    ETickingGroup TickGroup = TG_DuringPhysics;
    float TickInterval = 0;
};
