#pragma once

#include "Components/SceneComponent.h"

class UCameraComponent : public USceneComponent {};
