#pragma once

#include "CoreTypes.h"

struct FColor {
    uint8 R, G, B, A;
    FColor(uint8 InR = 0, uint8 InG = 0, uint8 InB = 0, uint8 InA = 255) : R(InR), G(InG), B(InB), A(InA) {}
};

struct FLinearColor {
    float R, G, B, A;
    static const FLinearColor Black, Transparent;
    FLinearColor(float InR = 0, float InG = 0, float InB = 0, float InA = 1) : R(InR), G(InG), B(InB), A(InA) {}
    bool operator!=(const FLinearColor& Other) const { return R != Other.R || G != Other.G || B != Other.B || A != Other.A; }
};
inline const FLinearColor FLinearColor::Black, FLinearColor::Transparent(0, 0, 0, 0);
