#pragma once

#include "GameFramework/Actor.h"

class AWorldSettings : public AActor {
  public:
    float WorldToMeters = 100;
};
