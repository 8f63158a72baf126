#pragma once

#include "Materials/MaterialExpression.h"

class UMaterialExpressionTextureCoordinate : public UMaterialExpression {
  public:
    int32 CoordinateIndex = 0;
    int32 GetWidth(int32) const override { return 2; }
};
