#pragma once

#include "Materials/MaterialExpression.h"

class UMaterialExpressionVectorParameter : public UMaterialExpression {
  public:
    FName ParameterName;
    bool bUseCustomPrimitiveData = false;
    uint8 PrimitiveDataIndex = 0;
    int32 GetWidth(int32 Pin) const override { return Pin == 0 ? 3 : 1; }
};
