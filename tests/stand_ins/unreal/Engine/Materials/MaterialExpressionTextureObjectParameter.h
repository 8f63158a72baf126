#pragma once

#include "Materials/MaterialExpression.h"

class UMaterialExpressionTextureObjectParameter : public UMaterialExpression {
  public:
    FName ParameterName;
    class UTexture* Texture = nullptr;
    void AutoSetSampleType() { check(Texture); }
    int32 GetWidth(int32) const override { return 0; }
};
