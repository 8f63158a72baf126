#pragma once

#include "Materials/MaterialExpression.h"

class UMaterialExpressionVertexColor : public UMaterialExpression {
  public:
    int32 GetWidth(int32 Pin) const override { return Pin == 0 ? 3 : 1; }
};
