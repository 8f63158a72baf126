#pragma once

#include "CoreMinimal.h"

enum class EControllerHand : uint8 { Left, Right };
