#pragma once

#include "Subsystems/Subsystem.h"

class UEngineSubsystem : public USubsystem {};
