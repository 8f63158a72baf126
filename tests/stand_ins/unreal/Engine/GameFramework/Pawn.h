#pragma once

#include "GameFramework/Actor.h"

class APawn : public AActor {
  public:
    EAutoReceiveInput::Type AutoPossessPlayer = EAutoReceiveInput::Disabled;
    bool bHasLocalPlayer = false;

    bool IsLocallyControlled() const { return bHasLocalPlayer; }
    bool IsPlayerControlled() const { return bHasLocalPlayer; }
};
